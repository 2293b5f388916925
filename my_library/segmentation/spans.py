"""Segment trees over token indices: the form in which rules, teachers and models work."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from my_library.text.languages import Language
from my_library.text.marks import BRACKETS, DASHES, QUOTES
from my_library.text.tokens import Token, is_punctuation

S, SEG = "S", "SEG"
MAX_DEPTH = 40

# A Span, or a Node, which has the same fields with character offsets.
Tree = TypeVar("Tree", bound=Any)

_ENCLOSING = QUOTES | DASHES | {*BRACKETS, *BRACKETS.values()}


class Span(NamedTuple):
    """The tokens ``start:end``. Those that no child covers are the span's own leaves."""

    label: str
    start: int
    end: int
    children: list["Span"]


class Paragraph(NamedTuple):
    """Tokens, and the top-level sentences that cover them."""

    tokens: list[Token]
    sentences: list[Span]
    language: Language


def walk(spans: Iterable[Tree]) -> Iterator[Tree]:
    """Every span, each before its children."""
    for span in spans:
        yield span
        yield from walk(span.children)


def shifted(spans: Iterable[Span], after: int, by: int) -> list[Span]:
    """Move every boundary that lies beyond the index ``after``."""
    return [
        Span(
            label, start + by * (start > after), end + by * (end > after), shifted(rest, after, by)
        )
        for label, start, end, rest in spans
    ]


def trim(tokens: Sequence[Token], start: int, end: int) -> tuple[int, int]:
    """A range without the punctuation at its edges. It is empty if there is no word in it."""
    while start < end and is_punctuation(tokens[start].form):
        start += 1
    while start < end and is_punctuation(tokens[end - 1].form):
        end -= 1
    return start, end


def has_word(tokens: Sequence[Token], start: int, end: int) -> bool:
    return any(not is_punctuation(tokens[at].form) for at in range(start, end))


def depth(span: Span) -> int:
    """How many ``SEG`` lie inside one another at most. A plain sentence has depth 0."""
    return (span.label == SEG) + max(map(depth, span.children), default=0)


def is_clause(tokens: Sequence[Token], span: Span) -> bool:
    """Whether a span is a subordinate clause rather than a sentence, quotation or insertion."""
    is_enclosed = {tokens[span.start].form, tokens[span.end - 1].form} <= _ENCLOSING
    return span.label == SEG and not is_enclosed and all(c.label == SEG for c in span.children)


def flat_sentences(sentence: Tree) -> list[tuple[int, int]]:
    """Cut a sentence wherever one inner sentence follows another, as a flat splitter would.

    'He said "Stop. Go home."' gives 'He said "Stop.' and 'Go home."', so no token is lost.
    """
    cuts = sorted(
        second.start
        for node in walk([sentence])
        for first, second in zip(node.children, node.children[1:], strict=False)
        if first.label == second.label == S
    )
    return list(zip([sentence.start, *cuts], [*cuts, sentence.end], strict=True))
