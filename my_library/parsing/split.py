"""Cut a sentence into the parts that are parsed alone (Hildebrand et al. 2020, section 5.1)."""

from collections.abc import Sequence
from typing import NamedTuple

from my_library.text.pairing import Range
from my_library.text.tokens import is_punctuation

_PAPER_OPENERS = ("der", "die", "das", "dass", "daß", "weil")


class Part(NamedTuple):
    """A segment's own words, as indices into the sentence, and the index of the part around it."""

    words: list[int]
    parent: int | None


class Split(NamedTuple):
    """The main part comes first, and every other after its parent.

    The commas at the segments' edges are in no part. ``commas`` gives the part that each sets off.
    """

    parts: list[Part]
    commas: dict[int, int]


def split(forms: Sequence[str], segments: Sequence[Range]) -> Split:
    """``segments`` must not cross. One that has no word of its own does not become a part.

    >>> split("Wenn es regnet , bleib".split(), [(0, 4)])
    Split(parts=[Part(words=[4], parent=None), Part(words=[0, 1, 2], parent=0)], commas={3: 1})
    """
    ranges = sorted({(0, len(forms)), *segments}, key=lambda each: (each[0], -each[1]))
    owners = _owners(len(forms), ranges)
    with_words = {owners[at] for at, form in enumerate(forms) if not is_punctuation(form)}
    # If the whole has no word of its own, its first segment is the main part.
    ranges = [ranges[0], *(ranges[at] for at in sorted(with_words)[1:])]
    owners = _owners(len(forms), ranges)
    commas: dict[int, int] = {}
    for index, (start, end) in enumerate(ranges[1:], start=1):
        for at in (start - 1, start, end - 1, end):
            if 0 <= at < len(forms) and forms[at] == ",":
                commas.setdefault(at, index)
    parts, stack = [], [0]
    for index, (start, end) in enumerate(ranges):
        while ranges[stack[-1]][1] < end:
            stack.pop()
        words = [at for at in range(start, end) if owners[at] == index and at not in commas]
        parts.append(Part(words, stack[-1] if index else None))
        stack.append(index)
    return Split(parts, commas)


def _owners(size: int, ranges: Sequence[Range]) -> list[int]:
    owners = [0] * size
    for index, (start, end) in enumerate(ranges):
        owners[start:end] = [index] * (end - start)
    return owners


def paper_selects(forms: Sequence[str], cut: Split) -> bool:
    """Section 6.1: one or two commas, and a clause that begins with der, die, das, dass or weil."""
    return forms.count(",") in (1, 2) and any(
        forms[part.words[0]].lower() in _PAPER_OPENERS for part in cut.parts[1:]
    )
