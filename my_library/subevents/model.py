"""The joint model of subevents and EventSeg, regularised by learned constraints (section 4.2)."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from my_library.errors import InputError
from my_library.nn.fields import Words
from my_library.nn.model import ScoredModel
from my_library.nn.words import WordEncoder
from my_library.subevents.constraints import Rectifier, choose_triples, gather_triples
from my_library.subevents.contexts import UPOS, encode_sentence_pairs, parts_of_speech
from my_library.subevents.documents import Event, check_size, located
from my_library.subevents.features import compute_features
from my_library.subevents.metrics import score_document
from my_library.subevents.reader import Example, Gold
from my_library.subevents.scorers import PairScorer, PairScores
from my_library.subevents.structure import EventDecoding, EventScores
from my_library.subevents.triggers import TriggerDetector

_TRIPLES_PER_DOCUMENT = 1000
# A document's loss grows with its pairs, as its share of the score does, but a little slower.
_TYPICAL_EVENTS, _SIZE_EXPONENT = 30, 1.5


@Model.register("joint_subevents")
class JointSubeventModel(ScoredModel):
    """Encodes a document once, finds its triggers, and scores all their pairs from that pass.

    The loss is Eq. 3: ``relation_weight`` times the relations' cross-entropy, ``segment_weight``
    times that of z, and ``constraint_weight`` times the ``constraints``' loss over triples of
    events. Each of the ``num_scorers`` scorers has its own loss, and their outputs are averaged.

    ``context`` is ``document``, or the paper's ``sentence_pair``, which encodes every two sentences
    that have events again. ``pos_features`` adds each trigger's part of speech, as the paper does.

    ``decoding`` is ``hierarchy``, which is always consistent and reads the passages off the
    hierarchy, or the paper's ``pairwise``, which reads them off z.
    """

    default_predictor = "subevents"
    detailed_scores = ("f1",)

    def __init__(
        self,
        vocab: Vocabulary,
        word_encoder: WordEncoder,
        scorer: Lazy[PairScorer],
        num_scorers: int = 1,
        context: str = "document",
        pos_features: bool = False,
        constraints: Rectifier | None = None,
        relation_weight: float = 1.0,
        segment_weight: float = 0.2,
        constraint_weight: float = 0.1,
        decoding: str = "hierarchy",
        threshold: float = 0.2,
        coref_threshold: float = 0.5,
        segment_threshold: float = 0.85,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if context not in ("document", "sentence_pair"):
            raise InputError(
                f'expected the context "document" or "sentence_pair", but got {context!r}'
            )
        self.context, self.pos_features = context, pos_features
        input_dim = word_encoder.get_output_dim()
        self.word_encoder = word_encoder
        self.normalize = torch.nn.BatchNorm1d(input_dim, momentum=None, affine=False)
        self.triggers = TriggerDetector(input_dim)
        self.scorers = torch.nn.ModuleList(
            scorer.construct(input_dim=input_dim + len(UPOS) * pos_features)
            for _ in range(num_scorers)
        )
        self.constraints = constraints.requires_grad_(False) if constraints else None
        self.loss_weights = (relation_weight, segment_weight, constraint_weight)
        self.decoding = EventDecoding(decoding, threshold, coref_threshold, segment_threshold)

    def forward(self, words: Sequence[Words], example: Sequence[Example]) -> dict[str, Any]:  # type: ignore[override]
        """In training, the ``"loss"``; otherwise the ``"scores"`` of each document."""
        encoded = self.word_encoder(words)
        documents = [row[: len(each)] for row, each in zip(encoded, words, strict=True)]
        for each in documents:
            if self.training and len(each) > 1:
                self.normalize(each.detach())
        states = list(map(self._standardize, documents))
        if self.training:
            return {"loss": torch.stack(list(map(self._loss, states, example))).mean()}
        return {"scores": list(map(self._score_document, states, example))}

    def _standardize(self, states: Tensor) -> Tensor:
        """Scale each dimension by its statistics over all training words, never by the batch's."""
        mean, variance = (
            self.normalize.get_buffer(name) for name in ("running_mean", "running_var")
        )
        return (states - mean) / (2 * (variance + self.normalize.eps).sqrt())

    def _score(self, states: Tensor, example: Example, events: Sequence[Event]) -> list[PairScores]:
        spans = map(example.layout.words_of, events)
        vectors = torch.stack([states[start:end].mean(dim=0) for start, end in spans])
        features = compute_features(events, example.layout, vectors)
        if self.context == "sentence_pair":
            vectors = encode_sentence_pairs(self.word_encoder, example.layout, events)
            vectors = self._standardize(vectors)
        else:
            vectors = vectors[:, None]
        if self.pos_features:
            tags = parts_of_speech(example.layout, events).to(vectors)
            vectors = torch.cat([vectors, tags[:, None].expand(-1, vectors.size(1), -1)], dim=2)
        return [scorer(vectors, features) for scorer in self.scorers]

    def _loss(self, states: Tensor, example: Example) -> Tensor:
        events, gold = example.for_training()
        loss = self.triggers.loss(states, example.layout, events)
        if len(events) < 2:
            # Distributed training waits for a gradient of every parameter.
            return loss + 0 * sum(each.sum() for each in self.scorers.parameters())
        for scores in self._score(states, example, events):
            losses = self.pair_losses(scores, gold)
            loss = loss + sum(w * each for w, each in zip(self.loss_weights, losses, strict=True))
        return loss

    def pair_losses(self, scores: PairScores, gold: Gold) -> tuple[Tensor, Tensor, Tensor]:
        """The three terms of Eq. 3, before weighting, for one document and one scorer."""
        size, device = len(gold.relations), scores.same_segment.device
        pairs = tuple(torch.triu_indices(size, size, 1))
        relations = gold.relations[pairs].to(device)
        relation_loss = torch.stack(
            [cross_entropy(each[pairs], relations) for each in scores.relations]
        )
        z_losses = binary_cross_entropy_with_logits(
            scores.same_segment, gold.same_segment.to(scores.same_segment), reduction="none"
        )
        # Boundaries are read off neighbouring events alone, so those pairs get half the weight.
        segment_loss = (z_losses[pairs].mean() + z_losses.diagonal(1).mean()) / 2
        constraint_loss = segment_loss.new_zeros(())
        if self.constraints and size >= 3:
            triples = choose_triples(size, _TRIPLES_PER_DOCUMENT).to(device)
            constraint_loss = self.constraints.loss(gather_triples(_probabilities(scores), triples))
        weight = (size / _TYPICAL_EVENTS) ** _SIZE_EXPONENT
        return weight * relation_loss.mean(), segment_loss, constraint_loss

    def _score_document(self, states: Tensor, example: Example) -> EventScores:
        """The scores of the given events, or else of those that are found. Gold is counted."""
        document, layout, gold = example
        if document.events is None:
            return self._mean_scores(states, example, self.triggers(states, layout, document.text))
        scores = self._mean_scores(states, example, document.events)
        if gold:
            found = self._mean_scores(states, example, self.triggers(states, layout, document.text))
            score_document(self.scores, example, scores, found, self.decoding)
        return scores

    def _mean_scores(self, states: Tensor, example: Example, events: list[Event]) -> EventScores:
        if not events:
            return EventScores.without_events()
        with located(example.document.source):
            check_size(len(events))
            scores = self._score(states, example, events)
        # Shape: (num_events, num_events, 5)
        mean = torch.stack(list(map(_probabilities, scores))).mean(0).detach().float().cpu().numpy()
        return EventScores(events, mean[..., :-1], mean[..., -1])


def _probabilities(scores: PairScores) -> Tensor:
    """(num_events, num_events, 5): the four relations, then z."""
    return torch.cat(
        [scores.relations[-1].softmax(-1), scores.same_segment.sigmoid()[..., None]], -1
    )
