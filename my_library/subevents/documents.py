"""Documents with events, and the closure of their links."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from my_library.errors import InputError
from my_library.text.documents import Document

PARENT_CHILD, CHILD_PARENT, COREF, NO_REL = range(4)
RELATIONS = ("parent-child", "child-parent", "coref", "none")
MAX_EVENTS = 3000


class Event(NamedTuple):
    """A mention of an event. ``text`` is the document's ``text[start:end]``.

    ``type`` is a corpus's name for its kind, such as HiEve's ``Reporting``, if that is known.
    """

    id: str
    start: int
    end: int
    text: str
    type: str | None = None

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


@dataclass
class EventDocument(Document):
    """``events`` are in text order, or None if they are still to be found.

    The links are pairs of indices into ``events``, as annotated; a parent comes before its child.
    ``name`` is what a corpus calls the document, or else its source.
    """

    name: str | None = None
    events: list[Event] | None = None
    subevent_links: list[tuple[int, int]] = field(default_factory=list)
    coref_links: list[tuple[int, int]] = field(default_factory=list)

    @classmethod
    def of(cls, document: Document, name: str | None = None) -> "EventDocument":
        """A copy that has no events yet."""
        values = {each.name: getattr(document, each.name) for each in fields(Document)}
        return cls(**values, name=name or document.source)


@contextmanager
def located(place: str | None) -> Iterator[None]:
    """Name the place, if there is one, in an error about the input."""
    try:
        yield
    except InputError as error:
        raise (InputError(f"{place}: {error}") if place else error) from None


def annotate(
    document: Document,
    events: list[Event],
    subevent_links: list[tuple[str, str]],
    coref_links: list[tuple[str, str]],
    name: str | None = None,
) -> EventDocument:
    """Check events and the links between their ids, and put the events in text order."""
    check_size(len(events))
    events = sorted(events, key=lambda event: (event.start, event.end))
    index: dict[str, int] = {}
    for event in events:
        _check_offsets(document.text, event)
        if event.id in index:
            raise InputError(f"two events have the id {event.id}")
        index[event.id] = len(index)
    for link in [*subevent_links, *coref_links]:
        if missing := [each for each in link if each not in index]:
            raise InputError(f"a link names the event {missing[0]}, which does not exist")
    parents, corefs = (
        [(index[a], index[b]) for a, b in links] for links in (subevent_links, coref_links)
    )
    if (cyclic := numpy.flatnonzero(reachable(len(events), parents).diagonal())).size:
        raise InputError(f"the subevent links form a cycle through event {events[cyclic[0]].id}")
    return replace(
        EventDocument.of(document, name), events=events, subevent_links=parents, coref_links=corefs
    )


def _check_offsets(text: str, event: Event) -> None:
    event_id, start, end, trigger, _ = event
    found = text[start:end]
    if not 0 <= start < end <= len(text):
        raise InputError(f"event {event_id} is at {start}:{end}, in a text of length {len(text)}")
    if found != trigger:
        raise InputError(
            f"event {event_id} should be {trigger!r}, but the text has {found!r} at {start}:{end}"
        )
    # Offsets counted in another way, such as in bytes, would otherwise go unnoticed.
    edges = [text[at - 1 : at + 1] for at in (start, end) if 0 < at < len(text)]
    if found != found.strip() or any(map(str.isalpha, edges)):
        raise InputError(
            f"event {event_id} is {found!r} at {start}:{end}, which is not whole words"
        )


def check_size(num_events: int) -> None:
    if num_events > MAX_EVENTS:
        raise InputError(
            f"the document has {num_events:,} events, and the limit is {MAX_EVENTS:,}: "
            "split it into articles or chapters"
        )


def reachable(size: int, links: list[tuple[int, int]]) -> NDArray:
    """(size, size): whether a path of one or more links leads from one node to another."""
    paths = numpy.zeros((size, size), dtype=bool)
    for source, target in links:
        if not paths[source, target]:
            above = numpy.append(numpy.flatnonzero(paths[:, source]), source)
            below = numpy.append(numpy.flatnonzero(paths[target]), target)
            paths[numpy.ix_(above, below)] = True
    return paths


def close(
    size: int, subevent_links: list[tuple[int, int]], coref_links: list[tuple[int, int]]
) -> NDArray:
    """(size, size): the relation of each event to each other, under transitivity and coreference.

    Here 0 and 1 are the same event, and 1 is the parent of 2:

    >>> [RELATIONS[each] for each in close(3, [(1, 2)], [(0, 1)])[0]]
    ['coref', 'coref', 'parent-child']
    """
    both_ways = [*coref_links, *((b, a) for a, b in coref_links)]
    same = reachable(size, both_ways) | numpy.eye(size, dtype=bool)
    return to_relations(same, reachable(size, subevent_links + both_ways))


def to_relations(same: NDArray, above: NDArray) -> NDArray:
    """Where links through coreference lead both ways, the earlier event is the parent."""
    above = above & ~numpy.tril(above.T)
    return numpy.select([same, above, above.T], [COREF, PARENT_CHILD, CHILD_PARENT], NO_REL)
