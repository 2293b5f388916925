"""Read what a TEI file's markup says of a paragraph's sentences, clauses and speech."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from my_library.segmentation.rules import Known
from my_library.segmentation.spans import CLAUSE_KINDS, SPEECH, S, trim
from my_library.text.documents import Document
from my_library.text.marks import first_token
from my_library.text.tokens import Token


class MarkupTeacher:
    """A kind of markup that a document has anywhere is taken to be complete."""

    def __init__(self, document: Document) -> None:
        self.markup = sorted(document.markup, key=lambda each: each.start)
        labels = {each.label for each in self.markup}
        self.has_sentences = S in labels
        self.has_clauses = not labels.isdisjoint(CLAUSE_KINDS)
        self.has_speech = self.has_clauses or not labels.isdisjoint((SPEECH, "indirect"))

    def __call__(self, tokens: Sequence[Token]) -> Known:
        first, last = (
            bisect_left(self.markup, offset, key=lambda each: each.start)
            for offset in (tokens[0].start, tokens[-1].end)
        )
        offsets = [token.start for token in tokens]
        starts, clauses, is_spoken = set(), {}, [False] * len(tokens)
        # The first sentence of a speech begins none of the stretch around it.
        speech_starts = set()
        for label, a, b in self.markup[first:last]:
            start, end = bisect_right(offsets, a) - 1, bisect_left(offsets, b)
            if label == SPEECH:
                is_spoken[start:end] = [True] * (end - start)
                speech_starts.add(start)
            elif label in CLAUSE_KINDS:
                clauses[start, end] = label
            elif label == S and start not in speech_starts:
                marks = range(trim(tokens, 0, start)[1], start)
                ends = [at + 1 for at in marks if tokens[at].form[0] in ".!?…,;:"]
                starts.add(first_token(tokens, max([marks.start, *ends]), start))
        return Known(
            sorted(starts) if self.has_sentences else None,
            clauses if self.has_clauses else None,
            is_spoken if self.has_speech else None,
        )
