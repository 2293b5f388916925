"""Sentences that are ready to parse: UD words, their offsets, and their segments."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from my_library.segmentation.spans import QUOTED, SEG, Span, walk
from my_library.text.conllu import Sentence
from my_library.text.pairing import Range
from my_library.text.tokens import Token


class Frame(NamedTuple):
    """``offsets`` are character spans, one a word. ``segments`` are word ranges, outer first."""

    sentence: Sentence
    forms: list[str]
    offsets: list[Range]
    segments: list[Range]


def with_segments(frame: Frame, tokens: Sequence[Token], sentences: Sequence[Span]) -> Frame:
    """Add each ``SEG`` below ``sentences`` that covers some, but not all, of a frame's words.

    A quoted title or phrase is left out: its sentence cannot do without it.
    """
    starts = [start for start, _ in frame.offsets]
    ranges = (
        (
            bisect_left(starts, tokens[span.start].start),
            bisect_left(starts, tokens[span.end - 1].end),
        )
        for sentence in sentences
        for span in walk(sentence.children)
        if span.label == SEG and span.kind != QUOTED
    )
    return frame._replace(
        segments=[(a, b) for a, b in dict.fromkeys(ranges) if 0 < b - a < len(starts)]
    )


def overlapping(span: Span, start: int, end: int) -> Span:
    """A tree without what lies outside some tokens, so that a long speech is not searched whole."""
    first = bisect_right(span.children, start, key=lambda child: child.end)
    last = bisect_left(span.children, end, key=lambda child: child.start)
    return span._replace(children=[overlapping(c, start, end) for c in span.children[first:last]])
