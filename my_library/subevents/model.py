"""The joint model of subevents and EventSeg, regularised by learned constraints (section 4.2)."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from my_library.errors import InputError
from my_library.nn.fields import Words
from my_library.nn.model import ScoredModel
from my_library.nn.words import WordEncoder
from my_library.subevents.constraints import Rectifier, choose_triples, gather_triples
from my_library.subevents.contexts import UPOS, encode_sentence_pairs, parts_of_speech
from my_library.subevents.decoding import decode_hierarchy, decode_pairwise
from my_library.subevents.documents import PARENT_CHILD, Event, check_size
from my_library.subevents.eventseg import infer_boundaries, label_boundaries
from my_library.subevents.features import compute_features
from my_library.subevents.hierarchy import (
    EventHierarchy,
    build_forest,
    direct_links,
    list_relations,
    list_segments,
)
from my_library.subevents.metrics import score_boundaries, score_relations
from my_library.subevents.reader import Example, Gold
from my_library.subevents.scorers import PairScorer, PairScores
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

    ``decoding`` is ``hierarchy``, which is always consistent and reads the segments off the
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
        if decoding not in ("hierarchy", "pairwise"):
            raise InputError(
                f'expected the decoding "hierarchy" or "pairwise", but got {decoding!r}'
            )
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
        self.decoding = decoding
        self.threshold, self.coref_threshold = threshold, coref_threshold
        self.segment_threshold = segment_threshold

    def forward(self, words: Sequence[Words], example: Sequence[Example]) -> dict[str, Any]:  # type: ignore[override]
        """In training, the ``"loss"``; otherwise a ``"hierarchy"`` for each document."""
        encoded = self.word_encoder(words)
        documents = [row[: len(each)] for row, each in zip(encoded, words, strict=True)]
        for each in documents:
            if self.training and len(each) > 1:
                self.normalize(each.detach())
        states = list(map(self._standardize, documents))
        if self.training:
            return {"loss": torch.stack(list(map(self._loss, states, example))).mean()}
        return {"hierarchy": list(map(self._predict, states, example))}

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

    def _predict(self, states: Tensor, example: Example) -> EventHierarchy:
        document, layout, gold = example
        events = document.events
        if events is None or gold:
            detected = self.triggers(states, layout, document.text)
            events = detected if events is None else events
        result, relations, boundaries = self._relate(states, example, events)
        if gold:
            score_relations(self.scores, relations, gold.relations.numpy())
            score_boundaries(self.scores, boundaries, gold.boundaries)
            self.scores.compare("trigger_f1", (e[1:3] for e in detected), (e[1:3] for e in events))
            from_text = _links(detected, self._relate(states, example, detected)[1])
            self.scores.compare("raw_text_f1", from_text, _links(events, gold.relations.numpy()))
        return result

    def _relate(
        self, states: Tensor, example: Example, events: list[Event]
    ) -> tuple[EventHierarchy, NDArray, list[int]]:
        document, layout, _ = example
        check_size(len(events))
        pairs = numpy.zeros((0, 0, 5))
        if events:
            scores = self._score(states, example, events)
            pairs = (
                torch.stack(list(map(_probabilities, scores)))
                .mean(0)
                .detach()
                .float()
                .cpu()
                .numpy()
            )
        sentence_of = [layout.sentence_of(event) for event in events]
        if self.decoding == "pairwise" or not events:
            relations = decode_pairwise(pairs[..., :4], self.threshold)
            forest = build_forest(events, relations)
            same_as_next = pairs[..., 4].diagonal(1).tolist()
            boundaries = infer_boundaries(same_as_next, sentence_of, self.segment_threshold)
        else:
            relations = decode_hierarchy(pairs[..., :4], self.threshold, self.coref_threshold)
            forest = build_forest(events, relations)
            links = direct_links(events, forest)
            boundaries = label_boundaries(links, sentence_of, len(layout.sentences))
        result = EventHierarchy(
            document.name or None,
            document.text,
            events,
            list_relations(events, relations, pairs),
            forest,
            list_segments(boundaries, layout.sentences),
        )
        return result, relations, boundaries


def _probabilities(scores: PairScores) -> Tensor:
    """(num_events, num_events, 5): the four relations, then z."""
    return torch.cat(
        [scores.relations[-1].softmax(-1), scores.same_segment.sigmoid()[..., None]], -1
    )


def _links(events: Sequence[Event], relations: NDArray) -> list[tuple[int, ...]]:
    """Parent-child links by their events' offsets, so that found and gold events compare."""
    return [
        (*events[i][1:3], *events[j][1:3]) for i, j in numpy.argwhere(relations == PARENT_CHILD)
    ]
