"""Cut a paragraph into rows that an RNNG parses side by side, and put the results together.

A stretch is the paragraph or the content of an enclosure. Within it, each inner enclosure is one
unit, so no node can break a pair of marks. A stretch is cut into rows where a sentence surely
begins, so the number of steps follows the longest sentence and not the longest paragraph.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from my_library.segmentation.clause_rules import rules_for
from my_library.segmentation.enclosures import Enclosure, as_speech
from my_library.segmentation.spans import (
    CLAUSE_KINDS,
    INSERTION,
    MAX_DEPTH,
    SEG,
    SPEECH,
    Paragraph,
    S,
    Span,
    depth,
    nest,
    trim,
    walk,
)
from my_library.segmentation.transitions import Units
from my_library.text.tokens import Token

# Marks that lie deeper are plain punctuation.
_MAX_NESTING = 12


class Stretch(NamedTuple):
    """``enclosure`` is None for the paragraph itself."""

    enclosure: Enclosure | None
    rows: list[Units]


def cut_stretches(
    enclosures: list[Enclosure], edges: Sequence[int], cuts: Container[int], words: Sequence[int]
) -> list[Stretch]:
    """Each stretch, before those inside it.

    Units begin at the sorted ``edges``. ``words[i]`` is the number of words before token ``i``,
    counted from any point, and has one more item than there are tokens.

    >>> (stretch,) = cut_stretches([], edges=[2, 4], cuts={4}, words=range(7))
    >>> [row.edges for row in stretch.rows]
    [[0, 2, 4], [4, 6]]
    """
    stretches = []
    pending: list[tuple[Enclosure | None, int]] = [(None, 0)]
    while pending:
        owner, level = pending.pop()
        start, end = owner.content if owner else (0, len(words) - 1)
        inner = (owner.children if owner else enclosures) if level <= _MAX_NESTING else []
        bounds = [start]
        for first, last in [*(each[:2] for each in inner), (end, end)]:
            bounds += edges[bisect_right(edges, bounds[-1]) : bisect_left(edges, first)]
            bounds += [at for at in dict.fromkeys((first, last)) if at > bounds[-1]]
        rows = [[start]]
        for at in bounds[1:]:
            rows[-1].append(at)
            if at in cuts and words[rows[-1][0]] < words[at] < words[end]:
                rows.append([at])
        units = [Units(row, [words[a] < words[b] for a, b in pairwise(row)]) for row in rows]
        stretches.append(Stretch(owner, units))
        pending += [(each, level + 1) for each in reversed(inner)]
    return stretches


def join_stretches(
    paragraph: Paragraph,
    stretches: Sequence[Stretch],
    sentences: Sequence[list[Span]],
    kinds: Mapping[tuple, str],
) -> list[Span]:
    """One tree from each stretch's ``sentences``. ``kinds`` has the keys of ``segment_keys``."""
    tokens = paragraph.tokens
    # No clause is all of an enclosure or of a sentence.
    taken = {trim(tokens, *each.enclosure[:2]) for each in stretches if each.enclosure}
    spans = []
    for (enclosure, _), found in zip(stretches, sentences, strict=True):
        if enclosure:
            kind = kinds[enclosure.start, enclosure.end, enclosure.kinds]
            spans.append(Span(SEG, enclosure.start, enclosure.end, [], kind))
            if kind != SPEECH and len(found) == 1:
                found = found[0].children
        for span in walk(found):
            if span.label == S:
                spans.append(Span(S, span.start, span.end, []))
                if span.children:
                    taken.add(trim(tokens, span.start, span.end))
                    taken.add(_after_address(paragraph, span))
            elif _has_sentences(span) or trim(tokens, span.start, span.end) not in taken:
                spans.append(Span(SEG, span.start, span.end, [], kinds[_key(span)]))
    tree = nest(spans)
    if len(spans) > MAX_DEPTH and len(stretches) > 1 and max(map(depth, tree)) > MAX_DEPTH:
        kept = {each.enclosure[:2] for each in stretches if each.enclosure}
        return _flatten(tree, kept, MAX_DEPTH - _MAX_NESTING - 1)
    return tree


def _after_address(paragraph: Paragraph, sentence: Span) -> tuple[int, int]:
    """The main clause after a lone first word and a comma, as in "Ann, it is late"."""
    tokens, start = paragraph.tokens, sentence.start + 2
    if start < sentence.end and tokens[start - 1].form == ",":
        forms = [token.form for token in tokens[start : sentence.end]]
        words = list(takewhile(str.isalnum, forms))
        if words and not rules_for(paragraph.language.code).opens(words):
            return trim(tokens, start, start + [*forms, ";"].index(";"))
    return 0, 0


def _flatten(spans: list[Span], kept: set[tuple[int, int]], levels: int) -> list[Span]:
    """Below some ``levels`` of ``SEG``, only one for each of the ranges ``kept`` stays."""
    result = []
    for span in spans:
        is_kept = span[1:3] in kept and all(each[:3] != span[:3] for each in walk(span.children))
        children = _flatten(span.children, kept, levels - (span.label == SEG))
        if span.label == S or levels > 0 or is_kept:
            result.append(span._replace(children=children))
        else:
            result += [
                c for each in children for c in (each.children if each.label == S else [each])
            ]
    return result


def segment_keys(stretch: Stretch, sentences: Iterable[Span]) -> Iterator[tuple]:
    """The range and the possible kinds of a stretch's enclosure and of each ``SEG`` in it."""
    if enclosure := stretch.enclosure:
        yield enclosure.start, enclosure.end, enclosure.kinds
    yield from (_key(span) for span in walk(sentences) if span.label == SEG)


def _has_sentences(span: Span) -> bool:
    return any(child.label == S for child in span.children)


def _key(span: Span) -> tuple:
    kinds = (INSERTION,) if _has_sentences(span) else (*CLAUSE_KINDS, INSERTION)
    return span.start, span.end, kinds


def split_gold(
    tokens: Sequence[Token], sentences: list[Span], pairs: Mapping[int, int]
) -> tuple[list[Enclosure], list[list[Span]]]:
    """The enclosures of a gold tree, and the sentences of each stretch without them."""
    contents: list[list[Span]] = [[]]

    def prune(spans: Iterable[Span], found: list[Enclosure]) -> list[Span]:
        kept = []
        for span in spans:
            _, start, end, children, kind = span
            is_pair = span.label == SEG and pairs.get(start) == end - 1
            if not is_pair and kind != SPEECH:
                kept.append(span._replace(children=prune(children, found)))
                continue
            contents.append(content := [])
            inner: list[Enclosure] = []
            children = prune(children, inner)
            enclosure = as_speech(tokens, start, end, inner)
            if is_pair and not (inner and inner[0].start == start):
                enclosure = enclosure._replace(content=(start + 1, end - 1))
            content += _as_sentences(children, *enclosure.content)
            found.append(enclosure)
        return kept

    outermost: list[Enclosure] = []
    contents[0] = prune(sentences, outermost)
    return outermost, contents


def _as_sentences(spans: list[Span], start: int, end: int) -> list[Span]:
    """Sentences that cover a range exactly."""
    if not spans or any(span.label != S for span in spans):
        return [Span(S, start, end, spans)]
    cuts = [start, *(span.start for span in spans[1:]), end]
    return [
        Span(S, a, b, each.children) for each, (a, b) in zip(spans, pairwise(cuts), strict=True)
    ]
