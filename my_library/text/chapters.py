"""Number the chapters of a book."""

from collections import Counter
from itertools import pairwise, takewhile

from my_library.text.headings import (
    BARE,
    CHAPTER,
    NUMERAL,
    PART,
    SUBTITLE,
    count,
    find_headings,
    name_division,
)
from my_library.text.matter import find_matter
from my_library.text.pieces import Piece


def outline(books: list[list[Piece]], is_book: bool = False, by_layout: bool = True) -> None:
    """Settle the kind and the chapter of every piece. Chapters count on from book to book.

    Without ``by_layout``, only what the format marks and headings such as "Chapter 3" count.
    """
    chapter = 0
    for pieces in books:
        find_headings(pieces, by_layout)
        if by_layout:
            find_matter(pieces, is_book)
        starts = _find_starts(pieces)
        if len(books) > 1:
            starts = {0, *sorted(starts)[1:]}
        for at, piece in enumerate(pieces):
            chapter += at in starts
            piece.chapter = chapter


def _chapter_level(pieces: list[Piece]) -> int:
    """The level of the known chapters, or else the highest that recurs and is not that of parts."""
    headings = [piece for piece in pieces if piece.kind == "heading"]
    known = Counter(piece.level for piece in headings if piece.is_chapter)
    if known and sum(piece.is_chapter for piece in pieces) > 1:
        return known.most_common(1)[0][0]
    levels = Counter(
        piece.level
        for piece in headings
        if piece.level != SUBTITLE and name_division(piece.text) != PART
    )
    numbers = [count(piece) or 0 for piece in headings if piece.level == NUMERAL]
    if len(numbers) > levels[CHAPTER] and all(a < b for a, b in pairwise(numbers)):
        return NUMERAL
    parts = [piece.level for piece in headings if name_division(piece.text) == PART]
    recurring = [level for level, n in levels.items() if n > 1 and level > min(parts, default=0)]
    if parts and min(recurring, default=BARE) == BARE:
        return max(parts)
    level = min(recurring, default=0)
    return next(iter(known)) if known and level in (0, BARE) else level


def _find_starts(pieces: list[Piece]) -> set[int]:
    """The pieces that begin a chapter. Headings with no text between them begin only one."""
    level = _chapter_level(pieces)
    first = _find_first(pieces, level)
    starts: set[int] = set()
    above: Piece | None = None  # The heading of a chapter that has had no text yet.
    size = 0
    for at, piece in enumerate(pieces):
        if piece.level == BARE and level != BARE and level and at > first:
            piece.kind, piece.level = "paragraph", 0
        if at >= first and (piece.is_chapter or 0 < piece.level <= level):
            # A part may have a dedication or a motto before its first chapter.
            is_same = above and (not size or size < 300 and name_division(above.text) == PART)
            if not is_same or not piece.level and size:
                starts.add(at)
            above, size = piece, 0
        if piece.kind in ("paragraph", "verse"):
            size += len(piece.text)
    return starts


def _find_first(pieces: list[Piece], level: int) -> int:
    """Where chapters may begin: after the title, and after a short text before "Chapter 1"."""
    headings = [at for at, piece in enumerate(pieces) if piece.kind == "heading"]
    known = next((at for at, piece in enumerate(pieces) if piece.is_chapter), None)
    if known is not None:
        sizes = [len(piece.text) for piece in pieces]
        if sum(sizes[:known]) < max(sum(sizes) / 5, 1000):
            later = {piece.level for piece in pieces[known:] if 0 < piece.level < min(level, PART)}
            for at in takewhile(lambda at: at < known, headings):
                if pieces[at].level in later or name_division(pieces[at].text) == PART:
                    return at
            return known
    if headings and not name_division((title := pieces[headings[0]]).text):
        is_unique = sum(pieces[at].level == title.level for at in headings) == 1
        if is_unique and title.level != level and (title is pieces[0] or title.level < PART):
            return headings[0] + 1
    return 0
