"""The scores of subevent detection. Every pair of gold events counts, NoRel pairs too."""

from numpy import argwhere, triu_indices
from numpy.typing import NDArray

from my_library.nn.scores import Scores
from my_library.subevents.decoding import count_violations
from my_library.subevents.documents import CHILD_PARENT, COREF, NO_REL, PARENT_CHILD, Event
from my_library.subevents.reader import Example
from my_library.subevents.structure import EventDecoding, EventScores, decode, decode_relations

_NO_REL_KEPT = 0.4


def score_given(
    scores: Scores, example: Example, given: EventScores, options: EventDecoding
) -> None:
    """``given`` is the model's output for the gold events."""
    _, gold = example.for_training()
    structure = decode(given, example.layout, options)
    score_relations(scores, structure.relations, gold.relations.numpy())
    score_boundaries(scores, structure.boundaries, gold.boundaries)


def score_found(
    scores: Scores, example: Example, found: EventScores, options: EventDecoding
) -> None:
    """``found`` is the model's output for its own events."""
    events, gold = example.for_training()
    scores.compare("trigger_f1", (e.span for e in found.events), (e.span for e in events))
    from_text = _links(found.events, decode_relations(found, options))
    scores.compare("raw_text_f1", from_text, _links(events, gold.relations.numpy()))
    types = {event.span: event.type for event in events}
    hits = [e.type == types[e.span] for e in found.events if e.type and types.get(e.span)]
    if hits:
        scores.add_accuracy("type_accuracy", sum(hits), len(hits))


def _links(events: list[Event], relations: NDArray) -> list[tuple[tuple[int, int], ...]]:
    """Parent-child links by their events' offsets, so that found and gold events compare."""
    return [(events[i].span, events[j].span) for i, j in argwhere(relations == PARENT_CHILD)]


def score_relations(scores: Scores, found: NDArray, gold: NDArray) -> None:
    """``f1`` is the micro-F1 of parent-child and child-parent over the pairs in text order.

    ``f1_40`` is what it comes to, on average, if only 40% of the gold NoRel pairs are kept.
    """
    scores.add_accuracy("violation_rate", *count_violations(found))
    pairs = triu_indices(len(gold), 1)
    found, gold = found[pairs], gold[pairs]
    labels = {"parent_child_f1": PARENT_CHILD, "child_parent_f1": CHILD_PARENT, "coref_f1": COREF}
    for name, label in labels.items():
        ours, theirs = found == label, gold == label
        counts = (ours & theirs).sum(), ours.sum(), theirs.sum()
        scores.add(name, *counts)
        if label != COREF:
            scores.add("f1", *counts)
            dropped = (1 - _NO_REL_KEPT) * (ours & (gold == NO_REL)).sum()
            scores.add("f1_40", counts[0], counts[1] - dropped, counts[2])


def score_boundaries(scores: Scores, found: list[int], gold: list[int]) -> None:
    """``segment_f1`` is over the boundaries inside a document.

    ``segment_end_f1`` counts the document's end too, as the authors' lists of boundaries do.
    """
    scores.compare("segment_f1", found, gold)
    scores.compare("segment_end_f1", [*found, "end"], [*gold, "end"])
