"""Find the page numbers of a plain text whose pages end in form feeds, as pdftotext's do."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from my_library.text.lines import find_pieces

_NUMBER = re.compile(
    r"(?:[-–—\[(] ?)?(?:(?:Seite|Page|S\.|p\.) ?)?(\d{1,4})"
    r"(?: ?(?:/|von|of) ?\d{1,4})?(?: ?[-–—\])])?"
)
_PAGE = re.compile(r"[^\f]+")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class _Number(NamedTuple):
    """``shift`` is its value less the count of pages before it, which a series has in common."""

    span: tuple[int, int]
    shift: int
    is_set_off: bool


def find_page_numbers(text: str) -> list[tuple[int, int]]:
    r"""Numbers at the head or foot of a page that interrupt a paragraph, and all of their series.

    Any other number may be a chapter's, or a part of the text.

    >>> find_page_numbers("It was in the\n\n12\n\n\fpaper."), find_page_numbers("End.\n\f2\n\nIt")
    ([(15, 17)], [])
    """
    if "\f" not in text or not (numbers := list(_find_candidates(text))):
        return []
    pieces = find_pieces(blank(text, (each.span for each in numbers)), 0, len(text))
    edges = [edge for piece in pieces for edge in (piece.start, piece.start + len(piece.text))]
    sizes = Counter(each.shift for each in numbers)
    shifts = {
        each.shift
        for each in numbers
        if bisect_right(edges, each.span[0]) % 2 and (each.is_set_off or sizes[each.shift] > 1)
    }
    return [each.span for each in numbers if each.shift in shifts]


def _find_candidates(text: str) -> Iterator[_Number]:
    count, position = 0, 0
    for page in _PAGE.finditer(text):
        count, position = count + page.start() - position, page.end()
        lines = list(_LINE.finditer(text, *page.span()))
        for line, *neighbours in (lines[:2], lines[:-3:-1])[: len(lines)]:
            is_whole_line = re.search(r"[\r\n]", text[max(line.start() - 1, 0) : line.end() + 1])
            if (number := _NUMBER.fullmatch(line[0])) and (neighbours or is_whole_line):
                starts = sorted(each.start() for each in (line, *neighbours))
                is_set_off = text.count("\n", starts[0], starts[-1]) != 1 or not line[0].isdigit()
                yield _Number(line.span(), int(number[1]) - count, is_set_off)


def blank(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """A text with spaces in place of some spans, which are in order."""
    parts, position = [], 0
    for start, end in spans:
        parts += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*parts, text[position:]])
