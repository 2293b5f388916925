"""Find marked text again after its block was cleaned and cut, by counting letters and digits."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from my_library.text.pieces import Markup, Piece

_LETTER = re.compile(r"[^\W_]")


@dataclass(eq=False)
class Mark:
    """One element. Two with the same label differ."""

    label: str


class MarkedText(str):
    """A part of a block's raw text, with the elements around it."""

    marks: tuple[Mark, ...]

    def __new__(cls, text: str, marks: tuple[Mark, ...]) -> "MarkedText":
        part = super().__new__(cls, text)
        part.marks = marks
        return part


def strip_parts(parts: Sequence[str]) -> list[str]:
    """Parts that are not all white space, without that at the two ends of their whole."""
    filled = [at for at, part in enumerate(parts) if part.strip()]
    kept = list(parts[filled[0] : filled[-1] + 1])
    for at, strip in ((0, str.lstrip), (-1, str.rstrip)):
        kept[at] = MarkedText(strip(kept[at]), getattr(kept[at], "marks", ()))
    return kept


def place_markup(parts: Sequence[str], pieces: Sequence[Piece]) -> None:
    """Fill in the ``markup`` of the pieces that were made of ``parts``."""
    if not any(getattr(part, "marks", ()) for part in parts):
        return
    letters: dict[Mark, tuple[int, int]] = {}
    position = 0
    for part in parts:
        start, position = position, position + len(_LETTER.findall(part))
        for mark in getattr(part, "marks", ()) if position > start else ():
            letters[mark] = letters.get(mark, (start,))[0], position
    first, waiting = 0, deque(letters.items())
    begun: list[tuple[Mark, tuple[int, int]]] = []
    for piece in pieces:
        offsets = [each.start() for each in _LETTER.finditer(piece.text)]
        last = first + len(offsets)
        begun = [(mark, (a, b)) for mark, (a, b) in begun if b > first]
        while waiting and waiting[0][1][0] < last:
            begun.append(waiting.popleft())
        piece.markup = tuple(
            Markup(
                mark.label, offsets[max(a, first) - first], offsets[min(b, last) - first - 1] + 1
            )
            for mark, (a, b) in begun
            if max(a, first) < min(b, last)
        )
        first = last
