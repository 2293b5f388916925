"""The TEI that ``segment`` writes. Its blocks, chapters and markup are taken as they stand."""

import re
from dataclasses import replace

from my_library.text.documents import Document, join_names, to_blocks
from my_library.text.pieces import Markup
from my_library.text.readers.builder import BREAK, Builder, _join
from my_library.text.readers.marked import Mark

# The ``ident`` of the ``<application>`` in such a file's header.
APPLICATION = "my_library"
_BLANKS = " \t\r\n" + BREAK
_SPACES = re.compile(f"[{_BLANKS}]+")


class SegmentedDocument(Document):
    """Its ``markup`` is whole trees, with their punctuation, each node before its children."""


class VerbatimBuilder(Builder):
    """Only white space is tidied, since an XML editor may wrap and indent lines."""

    _chapter = 0

    def turn_page(self) -> None:
        pass

    def join_word(self) -> None:
        pass

    def _end_block(self) -> None:
        self._chapter += self.is_chapter
        self.is_chapter = False
        spans: dict[Mark, tuple[int, int]] = {}
        kept, size, gap = [], 0, ""
        for part in self._parts:
            if not (content := part.lstrip(_BLANKS)):
                gap += part
                continue
            gap += part[: len(part) - len(content)]
            space = ("\n" if BREAK in gap else " ") if gap and size else ""
            words = content.rstrip(_BLANKS)
            gap, start = content[len(words) :], size + len(space)
            kept.append(space + _SPACES.sub(" ", words))
            size += len(kept[-1])
            for mark in getattr(part, "marks", ()):
                spans[mark] = spans.get(mark, (start,))[0], size
        if kept:
            markup = tuple(Markup(mark.label, *span) for mark, span in spans.items())
            self.pieces.append(
                replace(self._role, text="".join(kept), chapter=self._chapter, markup=markup)
            )
        self._parts = []
        super()._end_block()

    def document(
        self, title: str | None, author: str | None, language: str | None, source: str | None = None
    ) -> Document:
        self._end_block()
        return SegmentedDocument(
            source or self.file.name,
            _join(self.pieces),
            to_blocks(self.pieces),
            title=join_names([title]),
            author=author,
            stated_language=self.file.language,
            declared_language=language,
            lines=self.file.lines,
            markup=tuple(
                Markup(label, piece.start + start, piece.start + end)
                for piece in self.pieces
                for label, start, end in piece.markup
            ),
        )
