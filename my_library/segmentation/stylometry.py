"""Measures of sentence structure for comparing works and authors (the paper's section 4.2)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from my_library.segmentation.predictor import Segmented
from my_library.segmentation.spans import SEG, SPEECH, Span, depth, walk
from my_library.text.tokens import Token, is_punctuation

MEASURES = {
    "segments_per_sentence": "Segments per sentence",
    "mean_depth": "Depth of nesting",
    "words_per_sentence": "Words per sentence",
    "speech_share": "Share of words in quoted speech",
}


class Counts(NamedTuple):
    sentences: int = 0
    words: int = 0
    segments: int = 0
    depths: int = 0
    spoken_words: int = 0


class Profile(NamedTuple):
    """One row of the report. ``work`` is None for all the works of an author together."""

    author: str
    work: str | None
    counts: Counts

    def measures(self) -> dict[str, float]:
        sentences, words, segments, depths, spoken = self.counts
        values = [
            *(each / (sentences or 1) for each in (segments, depths, words)),
            spoken / (words or 1),
        ]
        return dict(zip(MEASURES, values, strict=True))


def _total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def _count_words(tokens: Sequence[Token], span: Span) -> int:
    return sum(not is_punctuation(token.form) for token in tokens[span.start : span.end])


def _count_spoken(tokens: Sequence[Token], span: Span) -> int:
    if span.kind == SPEECH:
        return _count_words(tokens, span)
    return sum(_count_spoken(tokens, child) for child in span.children)


def _count_sentence(tokens: Sequence[Token], sentence: Span) -> Counts:
    words = _count_words(tokens, sentence)
    segments = sum(span.label == SEG for span in walk(sentence.children))
    return Counts(int(words > 0), words, segments, depth(sentence), _count_spoken(tokens, sentence))


def count_work(paragraphs: Iterable[Segmented]) -> Counts:
    """Top-level sentences are counted, so a quotation belongs to the sentence that reports it."""
    return _total(
        _count_sentence(p.tokens, sentence) for p in paragraphs for sentence in p.sentences
    )


def with_authors(works: Sequence[Profile]) -> list[Profile]:
    """Each author's works, followed by their total."""
    profiles = []
    for author in dict.fromkeys(work.author for work in works):
        own = [work for work in works if work.author == author]
        profiles += [*own, Profile(author, None, _total(work.counts for work in own))]
    return profiles
