"""What all our dataset readers have in common."""

from typing import Any

from allennlp.data import DatasetReader, TokenIndexer

from my_library.nn.fields import Words, WordsField
from my_library.text.languages import Language


class TextReader(DatasetReader):
    """Has the model's language. A config that names none gets the lists of format version 1.

    ``token_indexers`` add the words to the vocabulary, for an encoder that needs one.
    """

    def __init__(
        self,
        language: Language,
        token_indexers: dict[str, TokenIndexer] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.language, self.token_indexers = language, token_indexers

    def words_field(self, words: Words) -> WordsField:
        return WordsField(words, self.token_indexers)
