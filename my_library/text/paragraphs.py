"""Find the paragraphs of a text, however its lines were wrapped."""

import re
from collections.abc import Iterator

_LINE_END = r"(?:\r\n|\r(?!\n)|[\n\u2028\u2029\x85])"
_LINE_BREAK = re.compile(rf"{_LINE_END}\s*")
_BLANK_LINE = re.compile(rf"{_LINE_END}[^\S\r\n]*{_LINE_END}|[\u2029\f]")
_ENDS_SENTENCE = re.compile(r"""[.!?…:]["'«»‹›“”‘’)\]]*[^\S\r\n]*\Z""")

_HEADER_END = re.compile(
    r"^(?:\*\*\* ?START OF TH\w+ PROJECT GUTENBERG[^*]*\*\*\*|\*END\W+THE SMALL PRINT!.*)", re.M
)
_CREDITS = re.compile(
    r"\s*(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced)|\[Portions of)"
    rf".*?(?={_BLANK_LINE.pattern})",
    re.S | re.I,
)
_FOOTER = re.compile(
    r"^(?:\*\*\* ?END OF TH\w+|End of(?: the| this)?|Ende dieses) Proje[ck]t Gutenberg", re.M | re.I
)


def find_body(text: str) -> tuple[int, int]:
    """The span of a text without Project Gutenberg's header, credits and licence."""
    start = 0
    if header := _HEADER_END.search(text):
        start = header.end()
        while credits := _CREDITS.match(text, start):
            start = credits.end()
    footer = _FOOTER.search(text, start) if header else None
    return start, footer.start() if footer else len(text)


def find_title(text: str) -> str | None:
    """The title that a Project Gutenberg header gives."""
    title = re.compile(r"^Title: *(\S.*)", re.M).search(text, 0, find_body(text)[0])
    return title[1].strip() if title else None


def find_paragraphs(text: str) -> Iterator[tuple[int, int]]:
    r"""The spans of the paragraphs in the body of a text.

    A blank line always ends a paragraph. So does every line break if most of them follow the end of
    a sentence, since the lines of a hard-wrapped text seldom do.

    >>> list(find_paragraphs("A line that\nwraps.\n\nNext.")), list(find_paragraphs("One.\nTwo."))
    ([(0, 18), (20, 25)], [(0, 4), (5, 9)])
    """
    start, end = find_body(text)
    breaks = list(_LINE_BREAK.finditer(text, start, end))
    inner = [each for each in breaks if start < each.start() and each.end() < end]
    single = [each.start() for each in inner if not _BLANK_LINE.search(each.group())]
    ending = sum(bool(_ENDS_SENTENCE.search(text, max(at - 8, 0), at)) for at in single)
    if 2 * ending <= len(single):
        breaks = [each for each in breaks if _BLANK_LINE.search(each.group())]
    for stop, resume in [*(each.span() for each in breaks), (end, end)]:
        if text[start:stop].strip():
            yield start, stop
        start = resume
