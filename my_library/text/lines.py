"""Decide which line breaks end a paragraph."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

from my_library.text.headings import name_division
from my_library.text.pieces import Piece, ends_sentence

T = TypeVar("T")

LINE_MODES = ("auto", "wrapped", "paragraphs", "sentences")

_LINE = re.compile(r"\S(?:[^\r\n\f\x85\u2028\u2029]*\S)?")
_LINE_END = re.compile(r"\r{0,2}\n|[\r\x85\u2028]")
# No sentence ends in an article, a conjunction, a title or the number of a date.
_OPEN_END = re.compile(
    r"""(?:[,;(]|[^\W\d][-\xad¬]
    |\s(?:the|a|of|and|or|der|die|das|des|dem|den|eine[mnrs]?|und|oder|im|am|vom|zu[mr])
    |\b(?:Dr|Mr|Mrs|Ms|Messrs|Prof|St|Nr|Hr|Hrn|Frl|Mme|Mlle|Capt|Rev|bzw|ca|vgl|sog|vs|z\.\s?B|d\.\s?h
        |e\.g|i\.e|(?:[Aa]m|[Ii]m|vom|zum|de[mnrs])\s\d\d?)\.)\Z""",
    re.X,
)
_INITIAL = re.compile(r"\b[^\W\d]\.\Z")
_ITEM = re.compile(r"([-–—*+•·‣◦▪●○■])\s|\(?(\d{1,3})[.)]\s|(\(?[a-z]\)|[IVX]+\.)\s")
_QUOTE = re.compile(
    r"""(?P<closing>(?<=\S)["«»‹›“”‘)](?!\w)|(?<=[.,!?])['’](?!\w))|["«»‹›„“”‚‘(]|(?<!\S)'"""
)
_MIN_WIDTH, _MAX_WIDTH = 22, 160  # Nobody wraps lines that are shorter or longer.
_MAX_VERSE = 64
_NEARBY = 12  # So many lines on either side show how a passage is wrapped.


class _Line(NamedTuple):
    """``gap`` counts the blank lines above. It is -1 after a page break within a line."""

    text: str
    start: int
    gap: int
    indent: int
    is_new_page: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def find_pieces(text: str, start: int, end: int, mode: str = "auto") -> list[Piece]:
    r"""The paragraphs and stanzas of ``text[start:end]``. ``mode`` says what a line break means.

    >>> text = "A title\nOne line that runs on\nand on, until it ends.\nNext.\n\nLast."
    >>> [piece.text for piece in find_pieces(text, 0, len(text), "wrapped")][1:]
    ['Last.']
    >>> [piece.text for piece in find_pieces(text, 0, len(text))][:1]
    ['A title']
    """
    layout = _Layout(text, start, end)
    if mode in ("paragraphs", "sentences"):
        cuts = [at for at, line in enumerate(layout.lines) if line.gap >= 0 or not at]
        return [layout.piece(range(*each)) for each in pairwise([*cuts, len(layout.lines)])]
    pieces = []
    for run in layout.runs():
        if layout.is_verse(run):
            pieces.append(layout.piece(run))
            pieces[-1].kind = "verse"
        else:
            pieces += map(layout.piece, layout.paragraphs(run) if mode == "auto" else [run])
    return pieces


def is_item(text: str) -> bool:
    """Whether a text begins with the bullet or number of an item in a list."""
    return _ITEM.match(text) is not None


@lru_cache(maxsize=1 << 10)
def _measure(space: str) -> tuple[int, int, bool]:
    """The gap, the indent and any page break in the white space before a line."""
    *ends, indent = _LINE_END.split(space.replace("\u2029", "\n\n"))
    return len(ends) - 1, len(indent.replace("\f", "").expandtabs(4)), "\f" in space


def _runs_on(line: str, following: str) -> bool:
    """Whether the words alone show that a sentence goes on in the next line."""
    is_closed = line[-1] == "." or len(line) > _MAX_WIDTH and ends_sentence(line)
    if following[0].islower() and following[1:2] != ")" and not is_closed:
        return True
    return _OPEN_END.search(line[-9:]) is not None


class _Layout:
    """The lines of a text. A run is a range of them that no blank line divides."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text = text
        self.lines: list[_Line] = []
        for match in _LINE.finditer(text, start, end):
            self.lines.append(
                _Line(match[0], match.start(), *_measure(text[start : match.start()]))
            )
            start = match.end()
        self.lengths = [line.indent + len(line.text) for line in self.lines]
        self.runs_on = [
            (b.gap < 1 or b.is_new_page) and _runs_on(a.text, b.text)
            for a, b in pairwise(self.lines)
        ]
        # The lengths of the lines that were surely wrapped.
        self.widths = [
            length if is_open and _MIN_WIDTH <= length <= _MAX_WIDTH else 0
            for length, is_open in zip(self.lengths, self.runs_on, strict=False)
        ]

    def piece(self, lines: range) -> Piece:
        first, below = self.lines[lines[0]], self.lines[lines.stop : lines.stop + 1]
        return Piece(
            self.text[first.start : self.lines[lines[-1]].end],
            gap=max(first.gap, 0) + 3 * (first.is_new_page and len(lines) == 1),
            is_set_off=first.indent >= 8 + sum(line.indent for line in below),
            start=first.start,
            is_page_end=any(line.is_new_page for line in below),
        )

    def runs(self) -> Iterator[range]:
        first = 0
        for at, line in enumerate(self.lines):
            if at and line.gap > 0 and not (line.is_new_page and self._crosses_page(at - 1)):
                yield range(first, at)
                first = at
        if self.lines:
            yield range(first, len(self.lines))

    def _crosses_page(self, at: int) -> bool:
        line = self.lines[at].text
        if self.runs_on[at] or name_division(self.lines[at + 1].text):
            return self.runs_on[at]
        is_open = not ends_sentence(line) or self._is_quoted(at, range(at, len(self.lines)))
        return is_open and self._fills(at, max(_near(self.lengths, at)))

    def is_verse(self, run: range) -> bool:
        """Short lines that are indented or begin with capitals, and that sentences run across."""
        if len(run) < 2 or any(len(self.lines[at].text) > _MAX_VERSE for at in run):
            return False
        lines = self.lines[run.start : run.stop]
        if any(is_item(line.text) or name_division(line.text) for line in lines):
            return False
        margin = min(line.indent for line in _near(self.lines, run.start))
        is_indented = all(line.indent > margin for line in lines)
        are_capitals = not any(line.text.lstrip("\"'»«„“‘")[:1].islower() for line in lines)
        inner = [line.text for line in lines[:-1]]
        return (
            (is_indented or are_capitals and len(run) > 2)
            and any(line[-1] in ",;.!?" for line in [*inner, lines[-1].text])
            and 3 * sum(map(ends_sentence, inner)) < 2 * len(inner)
            and (is_indented or any(line[-1] in ",;" for line in inner))
        )

    def paragraphs(self, run: range) -> Iterator[range]:
        first, items = run.start, self._find_items(run)
        for at in run[:-1]:
            if (
                at + 1 in items
                or not self.runs_on[at]
                and self._ends_paragraph(at, first, run, items)
            ):
                yield range(first, at + 1)
                first = at + 1
        yield range(first, run.stop)

    def _find_items(self, run: range) -> set[int]:
        """The lines that begin an item of a list, unlike a wrapped date or dash."""
        marked = {at: found for at in run if (found := _ITEM.match(self.lines[at].text))}
        items: set[int] = set()
        for (at, mark), (after, next_mark) in pairwise(marked.items()):
            before, last = self.lines[at - 1].text, self.lines[after - 1]
            may_begin = at in items or at == run.start or before[-1] == ":" or ends_sentence(before)
            is_in_sentence = (
                mark[0][0] in "-–—"
                and last.indent <= self.lines[at].indent
                and not ends_sentence(last.text)
                and self._fills(after - 1, max(_near(self.lengths, after, run)))
            )
            is_list = after == at + 1 or may_begin and not is_in_sentence
            if is_list and _are_siblings(mark, next_mark):
                items |= {at, after}
        return items | {at for at, mark in marked.items() if mark[1] and mark[1] not in "-–—*+"}

    def _ends_paragraph(self, at: int, first: int, run: range, items: set[int]) -> bool:
        """Whether the paragraph that began with the line ``first`` ends with the line ``at``."""
        line, following = self.lines[at], self.lines[at + 1]
        is_closed = ends_sentence(line.text)
        if self.lengths[at] > _MAX_WIDTH:
            return is_closed or line.text[-1] == ":" or not following.is_new_page
        if at == first and name_division(line.text):
            is_long = self.lengths[at] > 30 and self._fills(at, max(_near(self.lengths, at)), 1)
            return not (is_long and len(run) == 2 and not ends_sentence(following.text))
        if is_closed and name_division(following.text):
            return True
        if first in items and following.indent > self.lines[first].indent:
            return False

        longest = max(_near(self.lengths, at, run))
        own_width = max(_near(self.widths, at, run))
        width = own_width or (max(_near(self.widths, at)) if len(run) <= 4 else 0)
        is_wrapped = width > 0 and longest <= 1.3 * width + 10
        if not is_closed and line.text[-1] != ":":
            # A heading or the last item of a list, if the next word would have fitted.
            if first in items and at == first and (own_width < 30 or not is_wrapped):
                return True
            is_alone = at == first or first in items or not is_wrapped
            return is_alone and not self._fills(at, longest)
        if longest <= _MAX_WIDTH and self._is_quoted(at, range(first, run.stop)):
            return False
        may_go_on = line.text[-1] == ":" or _INITIAL.search(line.text[-3:])
        if may_go_on and (is_wrapped or 40 <= longest <= 100 and self._fills(at, longest)):
            return False
        is_indented = following.indent > line.indent and at > first
        # Lines may be ragged. But where short lines have ended paragraphs, any short line does.
        is_full = is_wrapped and self._fills(at, width, 1 if first > run.start else 0.8)
        return first in items or is_indented or not is_full

    def _fills(self, at: int, width: int, share: float = 0.8) -> bool:
        """Whether a line, with the next word, would come near a width."""
        word = self.lines[at + 1].text.partition(" ")[0]
        return self.lengths[at] + 1 + len(word) > share * width

    def _is_quoted(self, at: int, lines: range) -> bool:
        """Whether a quotation or bracket has opened, and the next such mark closes one."""
        start, end = self.lines[max(lines[0], at - 50)].start, self.lines[at].end
        mark = _QUOTE.search(self.text, end, self.lines[min(lines[-1], at + 50)].end)
        return bool(mark and mark["closing"] and _QUOTE.search(self.text, start, end))


def _near(values: list[T], at: int, run: range | None = None) -> list[T]:
    start, stop = (run.start, run.stop) if run else (0, len(values))
    return values[max(at - _NEARBY, start) : min(at + _NEARBY + 1, stop)]


def _are_siblings(mark: re.Match[str], following: re.Match[str]) -> bool:
    if mark[1]:
        return bool(following[1])
    if mark[2] and following[2]:
        return int(following[2]) - int(mark[2]) == 1
    return bool(mark[3] and following[3])
