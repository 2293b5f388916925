"""Clause, speech and sentence scores. Gold is read by character offsets, never through our rules.

Each function gives (right, found, gold) for each item of its corpus, for a bootstrap.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from xml.etree import ElementTree

from my_library import read
from my_library.nn.scores import match
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.segmentation.spans import CLAUSE_KINDS, speech_ranges, walk
from my_library.segmentation.ud_teacher import KIND_OF_RELATION
from my_library.text.conllu import Sentence
from my_library.text.documents import Document
from my_library.text.marks import BRACKETS, DASHES, QUOTES
from my_library.text.pairing import Range
from my_library.views.formats import to_flat_sentences

Counts = list[tuple[int, int, int]]
Clauses = dict[Range, str]
# A word's span, head from 1, relation, and whether it is punctuation.
Arc = tuple[Range, int, str, bool]
Splitter = Callable[[str], Iterable[str]]

_WORD = re.compile(r"[^\W_]+")
_SETS_OFF = QUOTES | DASHES | set(BRACKETS)


def _bare(text: str, start: int, end: int) -> Range:
    words = list(_WORD.finditer(text, start, end))
    return (words[0].start(), words[-1].end()) if words else (start, start)


def clauses_of_tree(text: str, arcs: Sequence[Arc]) -> tuple[Clauses, set[Range]]:
    """The clauses that count, and the spans that count neither way.

    A clause is an unbroken subtree of two or more words under acl, advcl, ccomp or csubj, with no
    quote, bracket or dash before it.
    """
    below: list[list[int]] = [[] for _ in arcs]
    for index in (at for at, arc in enumerate(arcs) if not arc[3]):
        ancestor = index
        while ancestor >= 0:
            below[ancestor].append(index)
            ancestor = arcs[ancestor][1] - 1
    clauses, neutral = {}, set()
    for (_, _, label, _), words in zip(arcs, below, strict=True):
        relation = label.partition(":")[0]
        if words and (relation in KIND_OF_RELATION or relation == "parataxis"):
            first, last = words[0], words[-1]
            span = _bare(text, arcs[first][0][0], arcs[last][0][1])
            is_whole = sum(not arc[3] for arc in arcs[first : last + 1]) == len(words) > 1
            is_set_off = first > 0 and text[slice(*arcs[first - 1][0])] in _SETS_OFF
            if is_whole and not is_set_off and relation not in ("xcomp", "parataxis"):
                clauses[span] = KIND_OF_RELATION[relation]
            else:
                neutral.add(span)
    return clauses, neutral - clauses.keys()


def gold_clauses(sentence: Sentence) -> tuple[Clauses, set[Range]]:
    text, spans = sentence.surface()
    words = zip(spans, sentence.words, strict=True)
    return clauses_of_tree(text, [(s, int(w.head), w.deprel, w.upos == "PUNCT") for s, w in words])


def found_clauses(model: SegmenterPredictor, texts: Sequence[str]) -> Iterator[Clauses]:
    for text, trees in zip(texts, model.pipe(texts), strict=True):
        nodes = (node for node in walk(trees) if node.kind in CLAUSE_KINDS)
        yield {_bare(text, node.start, node.end): node.kind or "" for node in nodes}


def clause_counts(found: Iterable[Clauses], sentences: Sequence[Sentence]) -> tuple[Counts, float]:
    """And the percentage of the right clauses that have the right kind."""
    counts, right_kinds = [], 0
    for ours, (gold, neutral) in zip(found, map(gold_clauses, sentences), strict=True):
        counts.append(match(ours.keys() - neutral, list(gold)))
        right_kinds += len(ours.items() & gold.items())
    return counts, 100 * right_kinds / max(sum(each[0] for each in counts), 1)


def flat_splitter(model: SegmenterPredictor) -> Splitter:
    return lambda text: "".join(map(to_flat_sentences, model(text))).splitlines()


def sentence_counts(found: Iterable[str], gold: list[str]) -> Counts:
    """Both ends must be right, counting all characters but white space. One row a gold sentence."""

    def spans(sentences: Iterable[str]) -> list[Range]:
        ends = list(accumulate(filter(None, (len("".join(each.split())) for each in sentences))))
        return list(zip([0, *ends], ends, strict=False))

    ours, theirs = spans(found), spans(gold)
    assert ours[-1][1] == theirs[-1][1], "the splitter changed the text"
    rows: list[list[Range]] = [[] for _ in theirs]
    at = 0
    for span in ours:
        while theirs[at][1] <= span[0]:
            at += 1
        rows[at].append(span)
    return [match(row, [each]) for row, each in zip(rows, theirs, strict=True)]


def redewiedergabe(path: Path) -> tuple[Document, list[bool]]:
    """The document as we read the file, and for each of its letters whether it is direct speech."""

    def letters(element: ElementTree.Element, is_spoken: bool) -> Iterator[bool]:
        is_spoken |= element.tag.endswith("said") and "direct" in element.get("mode", "").split()
        yield from (is_spoken for each in element.text or "" if each.isalnum())
        for child in element:
            yield from letters(child, is_spoken)
            yield from (is_spoken for each in child.tail or "" if each.isalnum())

    body = ElementTree.parse(path).find(".//{*}body")
    assert body is not None
    return read(path)[0], list(letters(body, False))


def litbank(path: Path, separator: str = " ") -> tuple[Document, list[bool]]:
    """The same for an excerpt, which is tokenised. It has no paragraphs, and becomes one."""
    sentences = [line.split(" ") for line in path.read_text("utf-8").splitlines()]
    firsts = list(accumulate(map(len, sentences), initial=0))
    spoken: set[int] = set()
    for line in path.with_suffix(".ann").read_text("utf-8").splitlines():
        if line.startswith("QUOTE"):
            row, first, last_row, last = map(int, line.split("\t")[2:6])
            spoken.update(range(firsts[row] + first, firsts[last_row] + last + 1))
    tokens = enumerate(token for sentence in sentences for token in sentence)
    letters = [at in spoken for at, token in tokens for each in token if each.isalnum()]
    return Document.from_text(separator.join(map(" ".join, sentences))), letters


def speech_counts(
    model: SegmenterPredictor, excerpts: Sequence[tuple[Document, list[bool]]]
) -> Counts:
    """Over words, each of which is as its first letter is."""
    counts = []
    for (document, letters), trees in zip(
        excerpts, model.pipe(each for each, _ in excerpts), strict=True
    ):
        text = document.text
        places = [at for at, each in enumerate(text) if each.isalnum()]
        gold = {at for at, is_spoken in zip(places, letters, strict=True) if is_spoken}
        ours = {at for start, end in speech_ranges(trees) for at in range(start, end)}
        words = {word.start() for word in _WORD.finditer(text)}
        counts.append((len(words & ours & gold), len(words & ours), len(words & gold)))
    return counts
