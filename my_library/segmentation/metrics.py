"""The items that bracket F1 and clause F1 compare. Punctuation at the edges is ignored."""

from collections.abc import Iterable, Sequence

from my_library.segmentation.spans import Span, is_clause, trim, walk
from my_library.text.tokens import Token


def brackets(tokens: Sequence[Token], spans: Iterable[Span]) -> list[tuple[str, int, int]]:
    """Every ``S`` and ``SEG`` with its label. Equal ones count as often as they occur."""
    return [(span.label, *trim(tokens, span.start, span.end)) for span in walk(spans)]


def clauses(tokens: Sequence[Token], spans: Iterable[Span]) -> list[tuple[int, int]]:
    return [trim(tokens, span.start, span.end) for span in walk(spans) if is_clause(tokens, span)]
