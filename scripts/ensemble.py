"""Several parsers as one teacher."""

from collections.abc import Sequence
from typing import cast

import torch
from allennlp.models.archival import load_archive
from torch import Tensor

from my_library.errors import InputError
from my_library.nn.fields import Words
from my_library.parsing.analysis import Analysis
from my_library.parsing.decoding import ParseScores, decode
from my_library.parsing.model import TaggerParser
from my_library.parsing.predictor import ParserPredictor
from my_library.parsing.reader import TAGS, TreebankReader


def _mean(scores: Sequence[Tensor]) -> Tensor:
    return torch.stack([each.log_softmax(dim=-1) for each in scores]).mean(dim=0)


class Ensemble(ParserPredictor):
    """Averages the log-probabilities of parsers that learned from the same trees."""

    def __init__(self, names: Sequence[str]) -> None:
        archives = list(map(load_archive, names))
        self.members = [cast(TaggerParser, each.model.eval()) for each in archives]
        for column in (*TAGS, "deprel"):
            first, *others = (m.vocab.get_index_to_token_vocabulary(column) for m in self.members)
            if any(each != first for each in others):
                raise InputError(f"the teachers have different labels for {column}")
        reader = cast(TreebankReader, archives[0].dataset_reader)
        rules = "en-rules" if reader.language.code == "en" else "rules"
        super().__init__(self.members[0], reader, split="off", segmenter=rules)

    def _analyse(
        self, words: Sequence[Words], forms: Sequence[Words], style: Sequence[int]
    ) -> list[list[Analysis]]:
        all_scores = [member.score(words, style) for member in self.members]
        scores = ParseScores(
            all_scores[0].mask,
            _mean([each.arcs for each in all_scores]),
            lambda tag, rows: _mean([each.tags(tag, rows) for each in all_scores]),
            lambda heads: _mean([each.relations(heads) for each in all_scores]),
        )
        return decode(scores, forms, self._model.vocab, self._model.decoding)
