"""What all our models have in common."""

from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model

from my_library.nn.migrations import FORMAT_VERSION, migrate
from my_library.nn.scores import Scores


class ScoredModel(Model):
    """A model that counts its scores in ``self.scores`` and saves a format version."""

    detailed_scores: tuple[str, ...] = ()
    pools_metrics_at_reset = True

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.scores = Scores()
        self.register_buffer("format_version", torch.tensor(FORMAT_VERSION))
        self.register_load_state_dict_pre_hook(migrate)

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self.scores.get_metrics(reset, self.detailed_scores)
