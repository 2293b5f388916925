"""Read what a TEI file's markup says of a paragraph's sentences, clauses and speech."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from my_library.errors import InputError
from my_library.segmentation.enclosures import as_speech
from my_library.segmentation.rules import Known
from my_library.segmentation.spans import (
    CLAUSE_KINDS,
    KINDS,
    SEG,
    SPEECH,
    S,
    Span,
    has_word,
    nest,
    trim,
)
from my_library.text.documents import Document
from my_library.text.marks import first_token, touches_previous
from my_library.text.pieces import Markup
from my_library.text.readers.verbatim import SegmentedDocument
from my_library.text.tokens import Token


class MarkupTeacher:
    """A kind of markup that a document has anywhere is taken to be complete.

    In the TEI that ``segment`` writes, every kind is: the markup is the trees.
    """

    def __init__(self, document: Document) -> None:
        self.markup = sorted(document.markup, key=lambda each: each.start)
        labels = {each.label for each in self.markup}
        self.has_trees = isinstance(document, SegmentedDocument)
        for label, start, end in self.markup if self.has_trees else ():
            if label not in (S, SEG, "indirect", *KINDS):
                raise InputError(
                    f"{document.source}: expected a <seg> of the type {', '.join(KINDS)}, "
                    f"found {label!r} around {document.text[start:end][:60]!r}"
                )
        self.has_sentences = S in labels
        self.has_clauses = not labels.isdisjoint(CLAUSE_KINDS)
        self.has_speech = not labels.isdisjoint((SPEECH, "indirect"))

    def __call__(self, tokens: Sequence[Token]) -> Known:
        first, last = (
            bisect_left(self.markup, offset, key=lambda each: each.start)
            for offset in (tokens[0].start, tokens[-1].end)
        )
        if self.has_trees:
            return Known(sentences=_to_sentences(tokens, self.markup[first:last]))
        offsets = [token.start for token in tokens]
        starts, clauses, is_spoken = set(), {}, [False] * len(tokens)
        # The first sentence of a speech does not cut a sentence that holds the speech.
        speech_starts, sentence_end = set(), 0
        for label, a, b in self.markup[first:last]:
            start, end = bisect_right(offsets, a) - 1, bisect_left(offsets, b)
            if label == SPEECH:
                is_spoken[start:end] = [True] * (end - start)
                if start < sentence_end:
                    speech_starts.add(start)
            elif label in CLAUSE_KINDS:
                clauses[start, end] = label
            elif label == S and start not in speech_starts:
                sentence_end = max(sentence_end, end)
                marks = range(trim(tokens, 0, start)[1], start)
                ends = [at + 1 for at in marks if tokens[at].form[0] in ".!?…,;:"]
                starts.add(first_token(tokens, max([marks.start, *ends]), start))
        return Known(
            sorted(starts) if self.has_sentences else None,
            clauses if self.has_clauses else None,
            is_spoken if self.has_speech else None,
        )


def _to_sentences(tokens: Sequence[Token], markup: Sequence[Markup]) -> list[Span]:
    """A token lies in the elements that hold its first character.

    What no ``<s>`` holds is a sentence too, or joins one if it is only punctuation.
    """
    offsets, spans = [token.start for token in tokens], []
    for label, a, b in markup:
        start, end = bisect_left(offsets, a), bisect_left(offsets, b)
        if start < end and label != "indirect":
            kind = label if label in KINDS else None
            spans.append(Span(S if label == S else SEG, start, end, [], kind))
    sentences: list[Span] = []
    loose: list[Span] = []
    for span in [*nest(spans), Span(S, len(tokens), len(tokens), [])]:
        if span.label != S:
            loose.append(span)
            continue
        position = sentences[-1].end if sentences else 0
        if loose or has_word(tokens, position, span.start):
            sentences.append(Span(S, position, span.start, loose))
        elif position < span.start:
            marks = range(position, span.start + 1) if span.start < span.end else ()
            cut = max((at for at in marks if not touches_previous(tokens, at)), default=span.start)
            if sentences:
                sentences[-1] = sentences[-1]._replace(end=cut)
            span = span._replace(start=cut if sentences else 0)
        sentences += [span] * (span.start < span.end)
        loose = []
    return [_mended(tokens, each) for each in sentences]


def _mended(tokens: Sequence[Token], span: Span) -> Span:
    """No sentence lies directly in another, and a speech has at least one."""
    children: list[Span] = []
    for child in (_mended(tokens, each) for each in span.children):
        children += child.children if child.label == span.label == S else [child]
    if span.kind == SPEECH and all(child.label != S for child in children):
        start, end = as_speech(tokens, span.start, span.end, []).content
        if children:
            start, end = min(start, children[0].start), max(end, children[-1].end)
        children = [Span(S, *((start, end) if start < end else span[1:3]), children)]
    return span._replace(children=children)
