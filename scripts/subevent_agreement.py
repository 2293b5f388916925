"""The agreement of two labellings of the same articles, as F1 over all articles together."""

import argparse
from collections import Counter
from itertools import permutations
from typing import Any

from my_library.errors import InputError
from my_library.subevents.documents import COREF, PARENT_CHILD, EventDocument, close
from my_library.subevents.records import with_events
from my_library.text.readers import read


def _items(document: EventDocument, shared: set[int]) -> dict[str, set[Any]]:
    events = document.events or []
    relations = close(len(events), document.subevent_links, document.coref_links)
    pairs = [
        (a.start, b.start, relations[i, j]) for (i, a), (j, b) in permutations(enumerate(events), 2)
    ]
    links = {
        "coreference": {(a, b) for a, b, label in pairs if label == COREF and a < b},
        "closed links": {(a, b) for a, b, label in pairs if label == PARENT_CHILD},
    }
    return {
        "triggers": _starts(document),
        "triggers, exact span": {event.span for event in events},
        **links,
        **{f"{k}, shared triggers": {p for p in v if shared >= set(p)} for k, v in links.items()},
    }


def _starts(document: EventDocument) -> set[int]:
    return {event.start for event in document.events or []}


def agreement(first: list[EventDocument], second: list[EventDocument]) -> dict[str, float]:
    """Two triggers match if they begin at the same word. A measure without items is left out."""
    others = {document.name: document for document in second}
    if alone := others.keys() ^ {document.name for document in first}:
        raise InputError(f"labelled only once: {', '.join(sorted(map(str, alone)))}")
    both: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for document in first:
        other = others[document.name]
        if other.text != document.text:
            raise InputError(f"{document.name}: the two texts differ")
        shared = _starts(document) & _starts(other)
        ours, theirs = _items(document, shared), _items(other, shared)
        for key in ours:
            both[key] += len(ours[key] & theirs[key])
            total[key] += len(ours[key]) + len(theirs[key])
    return {key: 200 * both[key] / total[key] for key in total if total[key]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs=2, help="two files or folders")
    first, second = (list(map(with_events, read(path))) for path in parser.parse_args().paths)
    for key, value in agreement(first, second).items():
        print(f"{key:32}{value:5.1f}")


if __name__ == "__main__":
    main()
