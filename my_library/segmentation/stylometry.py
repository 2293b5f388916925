"""Measures of sentence structure for comparing works and authors (the paper's section 4.2)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from my_library.segmentation.counts import COLUMNS, VOICES, count_paragraph
from my_library.segmentation.intervals import ratio_interval
from my_library.segmentation.predictor import Segmented
from my_library.segmentation.spans import CLAUSE_KINDS
from my_library.text.documents import RUNNING_KINDS, Document

# An interval rests on the largest parts of which there are so many.
_ENOUGH_PARTS = 4
_PASSAGES = 10


class Measure(NamedTuple):
    """The sum of the columns ``counted``, for each ``scale`` of the sum of the columns ``per``."""

    title: str
    counted: list[int]
    per: list[int]
    scale: int = 1

    def value(self, counts: NDArray) -> float | None:
        """None if there is nothing to divide by, as for the speech of a text that has none."""
        size = counts[self.per].sum()
        return float(self.scale * counts[self.counted].sum() / size) if size else None


def _columns(*names: str, voices: Iterable[str] = VOICES) -> list[int]:
    return [COLUMNS.index(f"{voice}_{name}") for voice in voices for name in names]


def _measures() -> Iterator[tuple[str, Measure]]:
    sentences, segments, depths = ([COLUMNS.index(name)] for name in COLUMNS[:3])
    words, spoken = _columns("words"), _columns("words", voices=["speech"])
    yield "segments_per_sentence", Measure("Segments per sentence", segments, sentences)
    yield "mean_depth", Measure("Depth of nesting", depths, sentences)
    yield "words_per_sentence", Measure("Words per sentence", words, sentences)
    yield "speech_share", Measure("Share of words in speech", spoken, words)
    scopes = [("", "", VOICES), *((f"{voice}_", f" in {voice}", (voice,)) for voice in VOICES)]
    for prefix, place, voices in scopes:
        counted, per = _columns(*CLAUSE_KINDS, voices=voices), _columns("words", voices=voices)
        title = f"Clauses per 100 words{place}"
        yield f"{prefix}clauses_per_100_words", Measure(title, counted, per, 100)
    for prefix, place, voices in scopes:
        counted, per = _columns("depths", voices=voices), _columns("sentences", voices=voices)
        yield f"{prefix}clause_depth", Measure(f"Clause depth{place}", counted, per)
    for prefix, place, voices in scopes:
        for kind in CLAUSE_KINDS:
            counted, per = _columns(kind, voices=voices), _columns("words", voices=voices)
            title = f"{kind.capitalize()} clauses per 100 words{place}"
            yield f"{prefix}{kind}_clauses_per_100_words", Measure(title, counted, per, 100)


MEASURES = dict(_measures())
WORDS = _columns("words")


class Estimate(NamedTuple):
    """A measure's value, and its 95% interval if the text is long enough for one."""

    value: float | None
    low: float | None = None
    high: float | None = None


class Chapter(NamedTuple):
    """``counts`` is (num_paragraphs, len(COLUMNS))."""

    number: int
    heading: str
    counts: NDArray


class CountedWork(NamedTuple):
    author: str
    name: str
    chapters: list[Chapter]


class Profile(NamedTuple):
    """One row of the report. ``work`` is None for all the works of an author together.

    ``basis`` names the parts that the intervals rest on, such as ``"12 chapters"``. A work has the
    profiles of its ``chapters``, if they were asked for.
    """

    author: str
    work: str | None
    sentences: int
    words: int
    estimates: dict[str, Estimate]
    basis: str
    chapter: int | None = None
    heading: str = ""
    chapters: tuple["Profile", ...] = ()


def count_chapters(document: Document, paragraphs: Iterable[Segmented]) -> list[Chapter]:
    """The chapters that have words outside headings, notes, front matter and back matter."""
    rows: dict[int, list[list[int]]] = {}
    for each in paragraphs:
        if document.blocks[each.number].kind in RUNNING_KINDS:
            rows.setdefault(each.chapter, []).append(count_paragraph(each.paragraph))
    headings = document.headings
    chapters = (Chapter(number, headings[number], numpy.array(rows[number])) for number in rows)
    return [each for each in chapters if each.counts[:, WORDS].any()]


def _parts(works: Sequence[Sequence[Chapter]]) -> tuple[NDArray, str]:
    """The counts of the parts that are taken to be independent, and what these are."""
    by_chapter = [[each.counts.sum(0) for each in chapters] for chapters in works]
    if len(works) >= _ENOUGH_PARTS:
        return numpy.array([sum(each) for each in by_chapter]), "works"
    if len(chapters := numpy.concatenate(by_chapter)) >= _ENOUGH_PARTS:
        return chapters, "chapters"
    paragraphs = numpy.concatenate([each.counts for chapters in works for each in chapters])
    paragraphs = paragraphs[paragraphs[:, WORDS].any(1)]
    words = paragraphs[:, WORDS].sum(1)
    passage = _PASSAGES * (words.cumsum() - words) // words.sum()
    return numpy.add.reduceat(paragraphs, numpy.unique(passage, return_index=True)[1]), "passages"


def _profile(author: str, work: str | None, works: Sequence[Sequence[Chapter]]) -> Profile:
    parts, name = _parts(works)
    total, has_intervals, estimates = parts.sum(0), len(parts) >= _ENOUGH_PARTS, {}
    for key, measure in MEASURES.items():
        interval = has_intervals and ratio_interval(
            parts[:, measure.counted].sum(1), parts[:, measure.per].sum(1), key == "speech_share"
        )
        bounds = (measure.scale * each for each in interval or ())
        estimates[key] = Estimate(measure.value(total), *bounds)
    sentences, words = int(total[COLUMNS.index("sentences")]), int(total[WORDS].sum())
    basis = f"{len(parts)} {name}" if has_intervals else ""
    return Profile(author, work, sentences, words, estimates, basis)


def to_profiles(works: Iterable[CountedWork], by_chapter: bool = False) -> list[Profile]:
    """Each author's works, followed by their total."""
    by_author: dict[str, list[CountedWork]] = {}
    for work in works:
        by_author.setdefault(work.author, []).append(work)
    profiles = []
    for author, own in by_author.items():
        for _, name, chapters in own:
            parts = tuple(
                _profile(author, name, [[each]])._replace(chapter=each.number, heading=each.heading)
                for each in chapters
                if by_chapter
            )
            profiles.append(_profile(author, name, [chapters])._replace(chapters=parts))
        profiles.append(_profile(author, None, [work.chapters for work in own]))
    return profiles
