"""The parts of ``allennlp serve``. Flask is optional, so it is imported where it is used."""
