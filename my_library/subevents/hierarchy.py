"""The result for one document: events, their closed relations, and the same as a forest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from my_library.drawable import Drawable
from my_library.subevents.documents import COREF, PARENT_CHILD, RELATIONS, Event


class Relation(NamedTuple):
    """For ``parent-child``, ``source`` is the parent. ``score`` is this pair's own probability."""

    source: str
    target: str
    label: str
    score: float


class Cluster(NamedTuple):
    """The ids of the mentions of one event, and its direct subevents."""

    events: list[str]
    children: list["Cluster"]

    def to_json(self) -> dict[str, Any]:
        return {"events": self.events, "children": [child.to_json() for child in self.children]}


class Passage(NamedTuple):
    """A run of sentences about one event complex: a "segment" of EventSeg, and of the JSON."""

    start: int
    end: int


@dataclass
class EventHierarchy(Drawable):
    source: str | None
    text: str
    events: list[Event]
    relations: list[Relation]
    hierarchy: list[Cluster]
    segments: list[Passage]

    def to_json(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "text": self.text,
            "events": [event._asdict() for event in self.events],
            "relations": [relation._asdict() for relation in self.relations],
            "hierarchy": [cluster.to_json() for cluster in self.hierarchy],
            "segments": [passage._asdict() for passage in self.segments],
        }


def list_relations(
    events: Sequence[Event], relations: NDArray, probabilities: NDArray
) -> list[Relation]:
    is_listed = (relations == PARENT_CHILD) | numpy.triu(relations == COREF, 1)
    rows, columns = numpy.nonzero(is_listed)
    labels = relations[is_listed]
    scores = probabilities[rows, columns, labels].astype(float).round(3)
    found = zip(rows.tolist(), columns.tolist(), labels.tolist(), scores.tolist(), strict=True)
    return [Relation(events[i].id, events[j].id, RELATIONS[label], p) for i, j, label, p in found]


def build_forest(events: Sequence[Event], relations: NDArray) -> list[Cluster]:
    """Each cluster below its lowest ancestor. Closed relations of a forest lose nothing by this."""
    if not events:
        return []
    first_mention = (relations == COREF).argmax(axis=1)
    clusters: dict[int, Cluster] = {}
    for event, first in zip(events, first_mention.tolist(), strict=True):
        clusters.setdefault(first, Cluster([], [])).events.append(event.id)
    firsts = list(clusters)
    above = (relations == PARENT_CHILD)[numpy.ix_(firsts, firsts)]
    levels = above.sum(axis=0)
    roots: list[Cluster] = []
    for at, cluster in enumerate(clusters.values()):
        # Asking for a lower level keeps this a forest even if the relations contradict each other.
        ancestors = numpy.flatnonzero(above[:, at] & (levels < levels[at]))
        parent = clusters[firsts[ancestors[levels[ancestors].argmax()]]] if len(ancestors) else None
        (parent.children if parent else roots).append(cluster)
    return roots


def direct_links(events: Sequence[Event], forest: Sequence[Cluster]) -> list[tuple[int, int]]:
    """The links that one would annotate: to each mention from its parent's nearest mention."""
    index = {event.id: at for at, event in enumerate(events)}
    links, clusters = [], list(forest)
    for cluster in clusters:
        clusters += cluster.children
        for mention in (index[each] for child in cluster.children for each in child.events):
            distances = {index[each]: abs(index[each] - mention) for each in cluster.events}
            links.append((min(distances, key=distances.__getitem__), mention))
    return links


def list_passages(boundaries: Sequence[int], sentences: Sequence[tuple[int, int]]) -> list[Passage]:
    ends = [*boundaries, len(sentences) - 1] if sentences else []
    return [
        Passage(sentences[before + 1][0], sentences[last][1])
        for before, last in zip([-1, *ends], ends, strict=False)
    ]
