"""The scores of a tree against a reader's. Punctuation at the edges is ignored."""

from collections.abc import Iterable, Sequence

from my_library.nn.scores import Scores
from my_library.segmentation.spans import CLAUSE_KINDS, Span, speech_ranges, trim, walk
from my_library.text.tokens import Token, is_punctuation


def brackets(tokens: Sequence[Token], spans: Iterable[Span]) -> list[tuple[str, int, int]]:
    """Every ``S`` and ``SEG`` with its label. Equal ones count as often as they occur."""
    return [(span.label, *trim(tokens, span.start, span.end)) for span in walk(spans)]


def clauses(tokens: Sequence[Token], spans: Iterable[Span]) -> dict[tuple[int, int], str | None]:
    """Each with its kind."""
    found = (span for span in walk(spans) if span.kind in CLAUSE_KINDS)
    return {trim(tokens, span.start, span.end): span.kind for span in found}


def spoken_words(tokens: Sequence[Token], spans: Iterable[Span]) -> list[int]:
    inside = (at for start, end in speech_ranges(spans) for at in range(start, end))
    return [at for at in inside if not is_punctuation(tokens[at].form)]


def add_scores(
    scores: Scores, tokens: Sequence[Token], found: Sequence[Span], gold: Sequence[Span]
) -> None:
    scores.compare("f1", brackets(tokens, found), brackets(tokens, gold))
    scores.compare("speech_f1", spoken_words(tokens, found), spoken_words(tokens, gold))
    ours, theirs = clauses(tokens, found), clauses(tokens, gold)
    scores.compare("clause_f1", list(ours), list(theirs))
    scores.add_accuracy(
        "kind_accuracy", len(ours.items() & theirs.items()), len(ours.keys() & theirs.keys())
    )
