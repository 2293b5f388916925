"""Collect the text of a marked-up file into a document without markup."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from my_library.errors import InputError
from my_library.text.chapters import outline
from my_library.text.documents import BODY_KINDS, Document, join_names, to_blocks
from my_library.text.gutenberg import Book, find_books
from my_library.text.headings import name_division
from my_library.text.lines import find_pieces, is_item
from my_library.text.pieces import Kind, Markup, Piece, ends_sentence
from my_library.text.readers.base import File
from my_library.text.readers.marked import Mark, MarkedText, place_markup, strip_parts

# In a block's raw text, "\n" is where a line happened to end, and these mean more.
BREAK = "\u2028"
_NO_BREAK = "\ufdd0"
_JOINT = re.compile(rf"([-‐¬\xad]?)\s*{_NO_BREAK}[\s{_NO_BREAK}]*(.?)")
_HYPHEN = re.compile(
    r"([-‐¬⸗\xad])(?<=[^\W\d].)[ \t]*[\n\u2028][ \t\n]*(?!(?:und|oder|bzw|sowie|and|or)\b)(\w)"
)
_SPACE = re.compile(r"[\t\n\r\f][ \t\n\r\f]*| [ \t\n\r\f]+")
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")
_QUOTES = "\"'«»‹›„“”‚‘’–—"


class Builder:
    """A reader walks its file, and tells this what it meets."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.pieces: list[Piece] = []
        self.gap = 1
        self.is_chapter = False  # Whether a chapter begins with the next block of the body.
        self._role = Piece("")
        self._parts: list[str] = []
        self._asides: list[Piece] = []
        self._open_quotes = 0
        self._marks: tuple[Mark, ...] = ()

    @property
    def kind(self) -> Kind:
        return self._role.kind

    def add(self, text: str | None) -> None:
        if text:
            self._parts.append(MarkedText(text, self._marks) if self._marks else text)

    def add_lines(self, text: str) -> None:
        """Text whose line breaks count as in a plain text."""
        self.add(text.replace("\n", BREAK))

    def break_line(self) -> None:
        self.add(BREAK)

    def turn_page(self) -> None:
        """A page may end within a word, so this is a line end only after a hyphen."""
        if self._parts and self._parts[-1].endswith(("-", "¬")):
            self.add("\n")

    def join_word(self) -> None:
        """The word goes on after this point, whatever white space or hyphen surrounds it."""
        self.add(_NO_BREAK)

    @contextmanager
    def block(
        self, kind: Kind | None = None, level: int = 0, is_set_off: bool = False
    ) -> Iterator[None]:
        """Text that is apart from its neighbours. Outside the body, it keeps the outer kind."""
        self._end_block()
        role = outer = self._role
        if kind and (outer.kind in BODY_KINDS or kind == "note" and outer.kind != "front"):
            role = Piece("", kind, level)
        self._role = Piece("", role.kind, role.level, is_set_off=is_set_off or outer.is_set_off)
        yield
        self._end_block()
        self._role = outer

    @contextmanager
    def marked(self, label: str) -> Iterator[None]:
        """Text that is to be found in the document's ``markup``."""
        outer, self._marks = self._marks, (*self._marks, Mark(label))
        yield
        self._marks = outer

    @contextmanager
    def aside(self, kind: Kind = "note") -> Iterator[None]:
        """Text that interrupts a block, and so is put after it."""
        outer = self.pieces, self._parts, self._asides, self._role, self.gap, self.is_chapter
        self.pieces, self._parts, self._asides, self.is_chapter = self._asides, [], [], False
        self._role = Piece("", kind if self.kind in BODY_KINDS else self.kind)
        marks, self._marks = self._marks, ()
        yield
        self._end_block()
        self._marks = marks
        self.pieces, self._parts, self._asides, self._role, self.gap, self.is_chapter = outer

    @contextmanager
    def quotation(self, content: str) -> Iterator[None]:
        """Text that markup alone sets off gets quotation marks, as it would in print."""
        before = "".join(self._parts[-3:]).rstrip()[-1:]
        is_marked = (content.lstrip()[:1] or '"') in _QUOTES or before in ('"', "„", "“", "»", "«")
        opening, closing = ("", "") if is_marked else ("“”", "‘’")[self._open_quotes % 2]
        first = len(self._parts)
        self._open_quotes += 1
        yield
        self._open_quotes -= 1
        inner = "".join(self._parts[first:])
        if inner.strip():
            self._parts[first:] = [
                inner[: len(inner) - len(inner.lstrip())] + opening,
                *strip_parts(self._parts[first:]),
                closing + inner[len(inner.rstrip()) :],
            ]

    def _end_block(self) -> None:
        if self._parts:
            pieces = self._split(_clean("".join(self._parts), self.kind, self.file.lines))
            place_markup(self._parts, pieces)
            for piece in pieces:
                if self.is_chapter and piece.kind in BODY_KINDS:
                    piece.is_chapter, self.is_chapter = True, False
                self.pieces.append(piece)
                self.gap = 1
            self._parts = []
        self.pieces += self._asides
        self._asides.clear()

    def _split(self, text: str) -> list[Piece]:
        """A line break may end a paragraph as in plain text, but only where a sentence ends."""
        is_auto = self.file.lines in ("auto", "wrapped")
        if is_auto and self.kind != "paragraph":
            text = "\n".join(filter(None, text.split("\n")))
        if "\n" not in text or is_auto and self.kind != "paragraph":
            return [self._piece(text, self.kind, self.gap)] if text else []
        pieces: list[Piece] = []
        for piece in find_pieces(text, 0, len(text), self.file.lines):
            if is_auto and pieces and not piece.gap and not _may_end(pieces[-1].text, piece.text):
                pieces[-1].text += "\n" + piece.text
            else:
                kind = piece.kind if self.kind == "paragraph" else self.kind
                gap = piece.gap if pieces else self.gap
                pieces.append(self._piece(piece.text, kind, gap))
        return pieces

    def _piece(self, text: str, kind: Kind, gap: int) -> Piece:
        return Piece(text, kind, self._role.level, gap=gap, is_set_off=self._role.is_set_off)

    def require_text(self) -> None:
        """For a file that shows something, so that no result would be a wrong one."""
        self._end_block()
        if not self.pieces:
            raise InputError(
                f"{self.file.name}: holds only pictures, frames or scripts; "
                "get its text by OCR, or save it from a browser"
            )

    def document(
        self, title: str | None, author: str | None, language: str | None, source: str | None = None
    ) -> Document:
        self._end_block()
        if not any(piece.kind in ("paragraph", "verse") for piece in self.pieces):
            _free_matter(self.pieces)
        text = _join(self.pieces)
        books = find_books(text)
        parts = [_clip(self.pieces, book) for book in books] or [self.pieces]
        outline([part for part in parts if part], bool(books), self.file.lines != "sentences")
        pieces = [piece for part in parts for piece in part]
        return Document(
            source or self.file.name,
            _join(pieces),
            to_blocks(pieces),
            title=join_names(book.title for book in books) or join_names([title]),
            author=join_names(book.author for book in books) or join_names([author]),
            stated_language=self.file.language,
            declared_language=language,
            lines=self.file.lines,
            markup=tuple(
                Markup(label, piece.start + start, piece.start + end)
                for piece in pieces
                for label, start, end in piece.markup
            ),
        )


def _free_matter(pieces: list[Piece]) -> None:
    """Where all prose is marked as matter, as by a tag that is never closed, it is the body."""
    matter = [piece for piece in pieces if piece.kind in ("front", "back")]
    if any(len(piece.text) > 100 and ends_sentence(piece.text) for piece in matter):
        for piece in matter:
            piece.kind = "paragraph"


def _mend(found: re.Match[str]) -> str:
    """A hyphen at a line end stays only before a capital or a digit."""
    return found[2] if found[2].islower() or found[1] in "\xad" else "-" + found[2]


def _clean(text: str, kind: Kind, lines: str) -> str:
    if _NO_BREAK in text:
        text = _JOINT.sub(_mend, text)
    if kind != "verse" and lines != "sentences":
        text = _HYPHEN.sub(_mend, text)
    text = _SPACE.sub(" ", _INVISIBLE.sub("", text))
    return "\n".join(line.strip() for line in text.split(BREAK)).strip()


def _may_end(text: str, following: str) -> bool:
    return ends_sentence(text) or is_item(text) or is_item(following) or bool(name_division(text))


def _join(pieces: list[Piece]) -> str:
    """The text of pieces with blank lines between them. Each learns its place in it."""
    start = 0
    for piece in pieces:
        piece.start = start
        start += len(piece.text) + 2
    return "\n\n".join(piece.text for piece in pieces)


def _clip(pieces: list[Piece], book: Book) -> list[Piece]:
    return [
        replace(piece, text=text, markup=piece.markup if text == piece.text else ())
        for piece in pieces
        if piece.start < book.end
        if (text := piece.text[max(book.start - piece.start, 0) : book.end - piece.start].strip())
    ]
