"""The geometry of a dependency diagram."""

from typing import NamedTuple

from my_library.parsing.analysis import ParsedSentence, ParsedWord

_CHARACTER_WIDTH, _MIN_WORD_WIDTH, _LEVEL_HEIGHT = 9, 62, 20


class Arc(NamedTuple):
    """The arc into ``word``, at ``x``, comes from ``head_x`` and runs along ``y``."""

    word: ParsedWord
    x: int
    head_x: int
    y: int


class Diagram(NamedTuple):
    arcs: list[Arc]
    width: int
    baseline: int


def lay_out_arcs(sentence: ParsedSentence) -> Diagram:
    """Each arc runs one level above the highest arc between its ends."""
    centres, width = [0], 0
    for word in sentence.words:
        size = max(_CHARACTER_WIDTH * len(word.form) + 14, _MIN_WORD_WIDTH)
        centres.append(width + size // 2)
        width += size
    gap_levels, levels = [0] * len(centres), {}
    for word in sorted(sentence.words, key=lambda each: abs(each.head - each.id)):
        if word.head:
            left, right = sorted((word.id, word.head))
            levels[word.id] = max(gap_levels[left:right]) + 1
            gap_levels[left:right] = [levels[word.id]] * (right - left)
    top = max(gap_levels) + 1
    baseline = _LEVEL_HEIGHT * (top + 1)
    arcs = []
    for word in sentence.words:
        x = centres[word.id]
        head_x = centres[word.head] + (7 if word.head < word.id else -7) if word.head else x
        arcs.append(Arc(word, x, head_x, baseline - _LEVEL_HEIGHT * levels.get(word.id, top)))
    return Diagram(arcs, width, baseline)
