"""Cross-segment BERT (Lukasik et al. 2020), the EventSeg baseline of the paper's Table 4."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor

from my_library.nn.fields import Words
from my_library.nn.model import ScoredModel
from my_library.nn.words import WordEncoder
from my_library.subevents.metrics import score_boundaries
from my_library.subevents.reader import Example
from my_library.subevents.structure import EventDecoding, EventScores, decode

_BREAK = "|"


@Model.register("cross_segment")
class CrossSegmentModel(ScoredModel):
    """Judges each gap between two sentences from ``context_size`` words on either side.

    It classifies the vector of a mark put into the gap, where the original has [SEP] and reads
    [CLS]. ``boundary_weight`` makes up for boundaries being rare. It finds passages, and no events.
    """

    default_predictor = "subevents"
    decoding = EventDecoding()

    def __init__(
        self,
        vocab: Vocabulary,
        word_encoder: WordEncoder,
        context_size: int = 32,
        boundary_weight: float = 5.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.word_encoder = word_encoder
        self.classifier = torch.nn.Linear(word_encoder.get_output_dim(), 1)
        self.context_size, self.boundary_weight = context_size, boundary_weight

    def forward(self, words: Sequence[Words], example: Sequence[Example]) -> dict[str, Any]:  # type: ignore[override]
        logits = list(map(self._score_gaps, words, example))
        if self.training:
            return {"loss": torch.stack(list(map(self._loss, logits, example))).mean()}
        return {"scores": list(map(self._score_document, logits, example))}

    def _score_gaps(self, words: Words, example: Example) -> Tensor:
        """(num_sentences - 1,): the logit of a boundary after each sentence but the last."""
        layout, size = example.layout, self.context_size
        gaps = [layout.words_in(*sentence)[0] for sentence in layout.sentences[1:]]
        inputs = [[*words[max(at - size, 0) : at], _BREAK, *words[at : at + size]] for at in gaps]
        states = self.word_encoder(inputs or [[_BREAK]])
        marks = states[list(range(len(gaps))), [min(at, size) for at in gaps]]
        return self.classifier(marks)[:, 0]

    def _loss(self, logits: Tensor, example: Example) -> Tensor:
        _, gold = example.for_training()
        targets = torch.zeros_like(logits)
        targets[gold.boundaries] = 1
        return torch.nn.functional.binary_cross_entropy_with_logits(
            logits, targets, pos_weight=logits.new_tensor(self.boundary_weight), reduction="sum"
        )

    def _score_document(self, logits: Tensor, example: Example) -> EventScores:
        scores = EventScores.without_events(logits.detach().float().cpu().numpy())
        if example.gold:
            found = decode(scores, example.layout, self.decoding).boundaries
            score_boundaries(self.scores, found, example.gold.boundaries)
        return scores
