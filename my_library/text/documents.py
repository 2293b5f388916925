"""A text with its blocks, as every reader makes it and every model takes it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from typing import Any, NamedTuple

from my_library.errors import InputError
from my_library.text.chapters import outline
from my_library.text.conllu import Sentence
from my_library.text.gutenberg import find_books
from my_library.text.identify import identify_language, normalize_code
from my_library.text.lines import LINE_MODES, find_pieces
from my_library.text.page_numbers import blank, find_page_numbers
from my_library.text.pieces import Kind, Markup, Piece

BODY_KINDS = ("paragraph", "heading", "verse")
# The author's running text.
RUNNING_KINDS = ("paragraph", "verse")
# As scans and old prints break a word.
_OTHER_HYPHEN = re.compile(r"[¬⸗‐](?<=[^\W\d].)(?=[ \t]*[\r\n\f])")


class Block(NamedTuple):
    """One unit for a segmenter: ``text[start:end]``. Chapters count from 1, after a chapter 0."""

    kind: Kind
    start: int
    end: int
    chapter: int = 0


@dataclass
class Document:
    """``blocks`` are in order and do not overlap.

    If ``lines`` is ``"sentences"``, each block is exactly one sentence. A treebank has
    ``sentences``, one for each block, and a document from JSON has its whole ``record``.
    ``stated_language`` is the user's word, and ``declared_language`` the file's.
    ``page_numbers`` are spans of a plain text that are not read, even inside a block.
    ``markup`` has, block by block, TEI's ``<s>`` as ``"S"``, ``<said>`` as ``"speech"`` or
    ``"indirect"``, and ``<seg>`` and ``<cl>`` by their type.
    """

    source: str | None
    text: str
    blocks: list[Block]
    title: str | None = None
    author: str | None = None
    stated_language: str | None = None
    declared_language: str | None = None
    lines: str = "auto"
    sentences: list[Sentence] | None = None
    record: dict[str, Any] | None = None
    page_numbers: tuple[tuple[int, int], ...] = ()
    markup: tuple[Markup, ...] = ()

    @classmethod
    def from_text(
        cls, text: str, source: str | None = None, lines: str = "auto", language: str | None = None
    ) -> "Document":
        r"""A document of plain text. ``lines`` says what a line break means.

        >>> Document.from_text("Chapter 1\n\nIt rained.").blocks[1]
        Block(kind='paragraph', start=11, end=21, chapter=1)
        """
        check_lines(lines)
        books = find_books(text)
        spans = [(book.start, book.end) for book in books] or [(0, len(text))]
        numbers = find_page_numbers(text) if lines in ("auto", "wrapped") else []
        running_text = _to_running_text(text, numbers)
        pieces = [find_pieces(running_text, start, end, lines) for start, end in spans]
        outline([each for each in pieces if each], bool(books), by_layout=lines != "sentences")
        return cls(
            source,
            text,
            to_blocks(piece for each in pieces for piece in each),
            title=join_names(book.title for book in books),
            author=join_names(book.author for book in books),
            stated_language=language,
            lines=lines,
            page_numbers=tuple(numbers),
        )

    @cached_property
    def running_text(self) -> str:
        """What is cut into words: ``text`` with spaces for page numbers, and plain hyphens."""
        return _to_running_text(self.text, self.page_numbers)

    @cached_property
    def language(self) -> str | None:
        """The stated code, or else that of the text, or None if the text is too short to tell."""
        if self.stated_language:
            return normalize_code(self.stated_language)
        text = "\n".join(self.text[block.start : block.end] for block in self.body or self.blocks)
        return identify_language(text, self.declared_language)

    @property
    def body(self) -> list[Block]:
        """The blocks without notes, front matter and back matter."""
        return [block for block in self.blocks if block.kind in BODY_KINDS]

    @property
    def headings(self) -> dict[int, str]:
        """For each chapter with a body, the headings that it begins with, on one line."""
        return {
            chapter: " / ".join(
                " ".join(self.text[block.start : block.end].split())
                for block in takewhile(lambda block: block.kind == "heading", blocks)
            )
            for chapter, blocks in groupby(self.body, lambda block: block.chapter)
        }


def _to_running_text(text: str, page_numbers: Iterable[tuple[int, int]]) -> str:
    return _OTHER_HYPHEN.sub("-", blank(text, page_numbers))


def check_lines(lines: str) -> None:
    if lines not in LINE_MODES:
        raise InputError(f"expected lines to be one of {', '.join(LINE_MODES)}, found {lines!r}")


def to_blocks(pieces: Iterable[Piece]) -> list[Block]:
    return [Block(p.kind, p.start, p.start + len(p.text), p.chapter) for p in pieces]


def join_names(names: Iterable[str | None]) -> str | None:
    """Several titles or authors as one, each once."""
    cleaned = (" ".join((name or "").split()) for name in names)
    return "; ".join(dict.fromkeys(filter(None, cleaned))) or None
