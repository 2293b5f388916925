"""The kind of each ``SEG`` that its maker left without one."""

from collections.abc import Sequence

from my_library.segmentation.clause_rules import ClauseRules
from my_library.segmentation.spans import INSERTION, QUOTED, SEG, SPEECH, S, Span, trim
from my_library.text.marks import BRACKETS, DASHES, QUOTES
from my_library.text.tokens import Token, is_punctuation

_OPENING_WORDS = 40


def with_kinds(tokens: Sequence[Token], spans: Sequence[Span], rules: ClauseRules) -> list[Span]:
    """Marks show an enclosure's kind, and ``rules`` judge a clause by its words."""
    return [
        Span(
            *span[:3],
            with_kinds(tokens, span.children, rules) if span.children else [],
            span.kind or (_find_kind(tokens, span, rules) if span.label == SEG else None),
        )
        for span in spans
    ]


def _find_kind(tokens: Sequence[Token], span: Span, rules: ClauseRules) -> str:
    first, last = tokens[span.start].form, tokens[span.end - 1].form
    if first in BRACKETS or first in DASHES and last in DASHES:
        return INSERTION
    if any(child.label == S for child in span.children):
        return SPEECH
    if first in QUOTES and last in QUOTES:
        return QUOTED
    start, end = trim(tokens, span.start, span.end)
    opening = (token.form for token in tokens[start : min(end, start + _OPENING_WORDS)])
    before = trim(tokens, max(start - 3, 0), start)
    previous = tokens[before[1] - 1].form if before[0] < before[1] else ""
    return rules.kind([form for form in opening if not is_punctuation(form)] or [first], previous)
