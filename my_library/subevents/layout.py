"""A document's words and sentences, and where its events lie among them."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from my_library.errors import InputError
from my_library.subevents.documents import Event
from my_library.text.documents import Document
from my_library.text.languages import Language
from my_library.text.marks import find_sentence_starts
from my_library.text.tokens import Token, split_hyphens


class Layout(NamedTuple):
    """``sentences`` are character spans."""

    tokens: list[Token]
    sentences: list[tuple[int, int]]

    def words_in(self, start: int, end: int) -> tuple[int, int]:
        """The half-open range of the tokens that a character span touches."""
        first = bisect_right(self.tokens, start, key=lambda token: token.end)
        return first, bisect_left(self.tokens, end, key=lambda token: token.start)

    def words_of(self, event: Event) -> tuple[int, int]:
        first, last = self.words_in(event.start, event.end)
        if first >= last:
            raise InputError(f"event {event.id} lies outside the body of the text")
        return first, last

    def sentence_of(self, event: Event) -> int:
        return max(bisect_right(self.sentences, event.start, key=lambda span: span[0]) - 1, 0)


def lay_out(document: Document, language: Language) -> Layout:
    """Hyphenated words are split, since a trigger may be one part, as in "fire-fighting"."""
    layout, text = Layout([], []), document.running_text
    for tokens in filter(None, (language.tokenize(text, b.start, b.end) for b in document.blocks)):
        starts = (
            [0] if document.lines == "sentences" else [0, *find_sentence_starts(tokens, language)]
        )
        for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
            layout.sentences.append((tokens[start].start, tokens[end - 1].end))
        layout.tokens.extend(part for token in tokens for part in split_hyphens(text, token))
    return layout
