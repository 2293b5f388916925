"""What the models that relate events have in common, and an ensemble of them."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor

from my_library.errors import InputError
from my_library.nn.fields import Words
from my_library.nn.model import ScoredModel
from my_library.subevents.documents import Event, located
from my_library.subevents.metrics import score_found, score_given
from my_library.subevents.reader import Example
from my_library.subevents.structure import EventDecoding, EventScores


class SubeventModel(ScoredModel):
    default_predictor = "subevents"
    detailed_scores = ("f1", "raw_text_f1")
    decoding: EventDecoding
    finds_events: bool

    def loss(self, words: Words, example: Example) -> Tensor:
        raise NotImplementedError

    def analyse(
        self, words: Words, example: Example, choices: Sequence[list[Event] | None]
    ) -> list[EventScores]:
        """The scores for each choice of events. None stands for those that the model finds."""
        raise NotImplementedError

    def forward(self, words: Sequence[Words], example: Sequence[Example]) -> dict[str, Any]:  # type: ignore[override]
        """In training, the ``"loss"``; otherwise the ``"scores"`` of each document."""
        if not self.training:
            return {"scores": list(map(self._score_document, words, example))}
        loss = torch.stack(list(map(self.loss, words, example))).mean()
        if torch.distributed.is_initialized() or not loss.requires_grad:
            # Distributed training waits for a gradient of every parameter.
            loss = loss + 0 * sum(each.sum() for each in self.parameters() if each.requires_grad)
        return {"loss": loss}

    def _score_document(self, words: Words, example: Example) -> EventScores:
        """The scores of the given events, or else of those that are found. Gold is counted."""
        events, gold = example.document.events, example.gold
        with located(example.document.source):
            if events is None and not self.finds_events:
                raise InputError("this model has not learned to find events, so they must be given")
            choices = [events, None] if gold and self.finds_events else [events]
            scores, *found = self.analyse(words, example, choices)
        if gold:
            score_given(self.scores, example, scores, self.decoding)
            for each in found:
                score_found(self.scores, example, each, self.decoding)
        return scores


@Model.register("subevent_ensemble")
class SubeventEnsemble(SubeventModel):
    """Trains several models side by side, each by its own loss, and averages their probabilities.

    The ``main`` one finds the events, and its options decode the mean.
    """

    def __init__(
        self, vocab: Vocabulary, main: Lazy[Model], others: dict[str, Lazy[Model]], **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        members: list[Any] = [each.construct(vocab=vocab) for each in (main, *others.values())]
        self.members: Any = torch.nn.ModuleList(members)
        if not all(isinstance(each, SubeventModel) for each in self.members):
            raise InputError("the members of an ensemble must be joint_subevents models")
        self.decoding, self.finds_events = members[0].decoding, members[0].finds_events

    def loss(self, words: Words, example: Example) -> Tensor:
        return torch.stack([each.loss(words, example) for each in self.members]).sum()

    def analyse(
        self, words: Words, example: Example, choices: Sequence[list[Event] | None]
    ) -> list[EventScores]:
        first = self.members[0].analyse(words, example, choices)
        events = [each.events for each in first]
        others = [member.analyse(words, example, events) for member in self.members[1:]]
        return [
            votes[0]._replace(
                relations=numpy.mean([each.relations for each in votes], axis=0),
                same_passage=numpy.mean([each.same_passage for each in votes], axis=0),
            )
            for votes in zip(first, *others, strict=True)
        ]
