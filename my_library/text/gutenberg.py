"""Find the books between Project Gutenberg's headers and licences."""

import re
from typing import NamedTuple

_LINE_START = r"(?<![^\r\n\ufeff]) *"
_HEADER_END = re.compile(
    rf"{_LINE_START}(?:\*\*\* ?START OF TH\w+ PROJECT GUTENBERG[^*]*\*\*\*"
    r"|\*END\W+THE SMALL PRINT![^\r\n]*)"
)
_CREDITS = re.compile(
    r"\s*(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced)|\[Portions of)"
    r".*?(?=(?>\r\n|\r|\n)[^\S\r\n]*[\r\n])",
    re.S | re.I,
)
_FOOTER = re.compile(
    r"[\r\n] *(?:\*\*\* ?END OF TH\w+|End of(?: the| this)?|Ende dieses) Proje[ck]t Gutenberg", re.I
)
_HEADER_START = re.compile(
    rf"{_LINE_START}(?:The )?Project Gutenberg(?:['’]s| E-?(?:book|text))", re.I
)
_LICENCE_END = re.compile(r"newsletter\s+to\s+hear\s+about\s+new\s+eBooks\.|/GUTINDEX\.ALL")
_OWN = re.compile(r"Project\s+Gutenberg|gutenberg\.(?:net|org)", re.I)
_MIN_TEXT = 200  # Less than this beside a book is a caption or a leftover.


class Book(NamedTuple):
    """The span of a book without header, credits and licence, and what its header says."""

    start: int
    end: int
    title: str | None
    author: str | None


def find_books(text: str) -> list[Book]:
    """Every Project Gutenberg book in a text, and the texts between them. Others have none."""
    if "PROJECT GUTENBERG" not in text and "SMALL PRINT!" not in text:
        return []
    headers = list(_HEADER_END.finditer(text))
    books: list[Book] = []
    for header, following in zip(headers, [*headers[1:], None], strict=False):
        start, end = header.end(), following.start() if following else len(text)
        while credits := _CREDITS.match(text, start, end):
            start = credits.end()
        footer = _FOOTER.search(text, start, end)
        if footer := footer or following and _HEADER_START.search(text, start, end):
            end = footer.start()
        preamble = text[books[-1].end if books else 0 : header.start()]
        books += _between(text, books, header.start())
        books.append(Book(start, end, _field("Title", preamble), _field("Author", preamble)))
    return books and books + _between(text, books, len(text))


def _between(text: str, books: list[Book], end: int) -> list[Book]:
    """Any other text that follows the last book's licence, or begins the file, up to a header."""
    start = 0
    if books:
        if not (endings := list(_LICENCE_END.finditer(text, books[-1].end, end))):
            return []
        start = endings[-1].end()
    if header := _HEADER_START.search(text, start, end):
        end = header.start()
    elif end < len(text):
        return []
    is_other = len(text[start:end].strip()) >= _MIN_TEXT and not _OWN.search(text, start, end)
    return [Book(start, end, None, None)] * is_other


def _field(name: str, preamble: str) -> str | None:
    found = re.search(rf"{_LINE_START}{name} ?: *(\S[^\r\n]*)", preamble)
    return found[1].strip() if found else None
