"""Tell the names of speakers from the headings that they look like."""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median

from my_library.text.pieces import Piece

_NAME = re.compile(r"[^\W\d_]+(?: [^\W\d_]+){0,2}")
_TURN = 1000  # A speaker's turn is mostly shorter than this, and a chapter longer.


def find_speakers(pieces: list[Piece], titles: list[int]) -> None:
    """Turn speakers into notes. ``titles`` are the headings that only their layout suggests.

    Speakers take short turns again and again. Or they stand among headings that have numbers, as
    dates do, and the text beside them names them.
    """
    turns: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for at, end in pairwise([*titles, len(pieces)]):
        if _NAME.fullmatch(name := pieces[at].text.strip("_*.")):
            turns[name].append((at, sum(len(piece.text) for piece in pieces[at + 1 : end])))
    speakers = [
        name
        for name, own in turns.items()
        if len(own) > 2 and median(size for _, size in own) < _TURN
    ]
    found = {at for name in speakers if len(speakers) > 1 for at, _ in turns[name]}
    numbered = sum(any(map(str.isdigit, pieces[at].text)) for at in titles)
    if numbered > 2 * (len(titles) - numbered):
        found |= {at for name in turns for at, _ in turns[name] if _is_named(name, pieces, at)}
    for at in found:
        pieces[at].kind, pieces[at].level = "note", 0


def _is_named(name: str, pieces: list[Piece], at: int) -> bool:
    """Whether the text nearby addresses somebody by this name, between punctuation marks."""
    nearby = pieces[max(at - 3, 0) : at] + pieces[at + 1 : at + 5]
    address = re.compile(rf"[,.!?]\s+{name.title()}[,.!?]")
    return any(address.search(piece.text) for piece in nearby)
