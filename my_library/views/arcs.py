"""The geometry of a dependency diagram that wraps like text, at any width and without a script.

Each word has a cell, 100 units wide, with the pieces of the arcs that begin, end or pass above it.
The arcs from a head to one side share a line, which keeps a long sentence's diagram low.
"""

from typing import NamedTuple

from my_library.parsing.analysis import ParsedSentence, ParsedWord

_LEVEL_HEIGHT, _ARROW_HEIGHT = 9, 8
# A head that is further away than this may well be on another line, so it is named.
_NEAR = 3


class Cell(NamedTuple):
    """``path`` is SVG, with the word at height 0. It has four parts, with a space between them:
    the arc's end at this word, the starts of its arcs to the left and right, and passing arcs.
    """

    word: ParsedWord
    path: str
    height: int
    far_head: ParsedWord | None


def find_levels(heads: list[int]) -> dict[tuple[int, int], int]:
    """For each head and its last dependent on a side: one level above all lines between them.

    >>> find_levels([2, 3, 0, 3, 3])
    {(2, 1): 1, (3, 2): 1, (3, 5): 1}
    """
    reach: dict[tuple[int, bool], int] = {}
    for word, head in enumerate(heads, start=1):
        if head and (word > head or (head, False) not in reach):
            reach[head, word > head] = word
    lines = sorted(
        ((head, end) for (head, _), end in reach.items()), key=lambda e: abs(e[0] - e[1])
    )
    gap_levels, levels = [0] * len(heads), {}
    for line in lines:
        left, right = sorted(line)
        levels[line] = max(gap_levels[left:right]) + 1
        gap_levels[left:right] = [levels[line]] * (right - left)
    return levels


def lay_out_arcs(sentence: ParsedSentence) -> list[Cell]:
    words = sentence.words
    parts = {word.id: ["", "", "", ""] for word in words}
    heights = dict.fromkeys(parts, _ARROW_HEIGHT)
    for (head, end), level in find_levels([word.head for word in words]).items():
        y, step = _ARROW_HEIGHT + _LEVEL_HEIGHT * level, 1 if end > head else -1
        # The edges of a cell by which the line comes and goes.
        entry, leave = 50 - 50 * step, 50 + 50 * step
        x = 50 + 15 * step
        parts[head][1 + (step > 0)] = f"M{x},0V{6 - y}q0,-6,{10 * step},-6H{leave}"
        heights[head] = max(heights[head], y)
        for at in range(head + step, end + step, step):
            heights[at] = max(heights[at], y)
            if words[at - 1].head == head:
                parts[at][0] = f"M{entry},{-y}H{50 - 10 * step}q{10 * step},0,{10 * step},6V-4"
            if at != end:
                parts[at][3] += f"M0,{-y}H100"
    for word in words:
        if not word.head:
            heights[word.id] += _LEVEL_HEIGHT
            parts[word.id][0] = f"M50,{-heights[word.id]}V-4"
    return [
        Cell(word, " ".join(parts[word.id]), heights[word.id] + 2, _far_head(word, words))
        for word in words
    ]


def _far_head(word: ParsedWord, words: list[ParsedWord]) -> ParsedWord | None:
    is_far = word.head and abs(word.head - word.id) > _NEAR and word.deprel != "punct"
    return words[word.head - 1] if is_far else None
