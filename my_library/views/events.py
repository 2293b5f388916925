"""What the event view shows: paragraphs with their mentions, and the hierarchy beside them."""

from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from my_library.subevents.documents import Event
from my_library.subevents.hierarchy import Cluster, EventHierarchy
from my_library.text.documents import Document
from my_library.views.formats import cluster_label, whole_words

_COLOURS = 6


class Branch(NamedTuple):
    """A cluster. ``mentions`` are indices into the events. ``fold`` says what hides it at first:
    ``reporting`` if it and all below it only report, or ``unrelated`` if it stands alone.
    """

    label: str
    type: str | None
    mentions: list[int]
    children: list["Branch"]
    fold: str | None


class Run(NamedTuple):
    """A piece of text, with the events that cover it, innermost first, and those that begin or
    end with it. ``passage`` is the number of the passage that begins here, if there are several.
    """

    text: str
    mentions: list[int]
    opens: list[int]
    closes: list[int]
    passage: int | None


class EventView(NamedTuple):
    """``styles`` has a class for each event: its fold, or else the colour of its tree."""

    paragraphs: list[list[Run]]
    roots: list[Branch]
    styles: dict[int, str]
    folded: Counter[str]


def lay_out_events(result: EventHierarchy) -> EventView:
    index = {event.id: at for at, event in enumerate(result.events)}
    label = cluster_label(result)

    def to_branch(cluster: Cluster, is_root: bool = False) -> Branch:
        mentions = [index[each] for each in cluster.events]
        children = list(map(to_branch, cluster.children))
        types = Counter(filter(None, (result.events[at].type for at in mentions)))
        kind = max(types, key=types.__getitem__, default=None)
        fold = "unrelated" if is_root and not children else None
        if kind == "Reporting" and all(child.fold for child in children):
            fold = "reporting"
        return Branch(label(cluster), kind, mentions, children, fold)

    roots = sorted((to_branch(each, True) for each in result.hierarchy), key=lambda b: b.fold or "")
    styles: dict[int, str] = {}
    folded: Counter[str] = Counter()
    for number, root in enumerate(roots):
        branches = [root]
        for branch in branches:
            branches += branch.children
            styles |= dict.fromkeys(branch.mentions, branch.fold or f"tree{number % _COLOURS}")
            folded.update([branch.fold] if branch.fold else [])
    return EventView(_paragraphs(result), roots, styles, folded)


def _paragraphs(result: EventHierarchy) -> list[list[Run]]:
    text, events = result.text, result.events
    if not (spans := [*result.segments, *(event.span for event in events)]):
        return []
    start, end = min(span[0] for span in spans), max(span[1] for span in spans)
    breaks = {block.start for block in Document.from_text(text).blocks}
    passages = {each.start: at for at, each in enumerate(result.segments, start=1)}
    edges = {edge for event in events for edge in event.span}
    cuts = sorted(at for at in {start, end, *breaks, *passages, *edges} if start <= at <= end)
    covering = _find_covering(events, cuts)
    paragraphs: list[list[Run]] = []
    for (left, right), mentions in zip(pairwise(cuts), covering, strict=True):
        if left in breaks or not paragraphs:
            paragraphs.append([])
        opens = [at for at in mentions if events[at].start == left]
        closes = [at for at in mentions if events[at].end == right]
        passage = passages.get(left) if len(passages) > 1 else None
        paragraphs[-1].append(Run(whole_words(text[left:right]), mentions, opens, closes, passage))
    return paragraphs


def _find_covering(events: list[Event], cuts: list[int]) -> list[list[int]]:
    """For each stretch between two cuts, the events that cover it, the shortest first."""
    covering: list[list[int]] = [[] for _ in cuts[1:]]
    for at, event in sorted(enumerate(events), key=lambda each: each[1].end - each[1].start):
        for stretch in covering[bisect_left(cuts, event.start) : bisect_left(cuts, event.end)]:
            stretch.append(at)
    return covering
