"""The rule system, which turns a paragraph into a tree (Hildebrand et al. 2020, section 3).

It counts marks, as the paper's does, but it does not stop at one that it cannot balance: such a
mark stays plain punctuation. Which stretches are subordinate clauses is left to a clause finder.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from my_library.errors import InputError
from my_library.segmentation.enclosures import (
    Enclosure,
    certain_enclosures,
    with_unpaired_speech,
    within,
)
from my_library.segmentation.spans import (
    INFINITIVE,
    INSERTION,
    MAX_DEPTH,
    QUOTED,
    SEG,
    SPEECH,
    Paragraph,
    S,
    Span,
    has_word,
    nest,
    trim,
)
from my_library.text.marks import DASHES, QUOTES, find_sentence_starts, is_dash
from my_library.text.pairing import Range, pair_marks
from my_library.text.tokens import Token, is_punctuation

# Takes the tokens and the indices of a stretch, less what quotes, brackets and dashes enclose in
# it. Gives token ranges of subordinate clauses. Those that do not fit the stretch are dropped.
ClauseFinder = Callable[[Sequence[Token], Sequence[int]], Iterable[Range]]


class Known(NamedTuple):
    """What a corpus says of a paragraph's tokens. The rules decide whatever is None.

    Whole ``sentences`` leave them nothing to decide.
    """

    starts: Sequence[int] | None = None
    clauses: Mapping[Range, str] | None = None
    is_spoken: Sequence[bool] | None = None
    sentences: list[Span] | None = None


def apply_rules(
    paragraph: Paragraph, find_clauses: ClauseFinder | None = None, known: Known | None = None
) -> list[Span]:
    """The sentences of a paragraph. A clause from ``find_clauses`` has no kind yet.

    >>> from my_library.configs import load_language
    >>> tokens = (german := load_language("de")).tokenize("Er rief: »Halt!« Ich blieb.")
    >>> first, second = apply_rules(Paragraph(tokens, [], german))
    >>> [(span.kind, span.start, span.end) for span in first.children]
    [('speech', 3, 7)]
    """
    tokens, language, known = paragraph.tokens, paragraph.language, known or Known()
    if known.sentences is not None:
        return known.sentences
    starts = find_sentence_starts(tokens, language) if known.starts is None else known.starts
    enclosures = certain_enclosures(tokens, pair_marks(tokens, language, paragraph.surroundings))
    if known.is_spoken and any(known.is_spoken):
        enclosures = with_unpaired_speech(tokens, language, enclosures, known.is_spoken, {*starts})
    rules = _Rules(paragraph, find_clauses, known, sorted(starts))
    return rules.sentences(0, len(tokens), enclosures, 0)


class _Rules:
    def __init__(
        self, paragraph: Paragraph, find_clauses: ClauseFinder | None, known: Known, starts: list
    ) -> None:
        self.tokens, self.language = paragraph.tokens, paragraph.language
        self.find_clauses, self.starts = find_clauses, starts
        self.known_clauses = sorted((known.clauses or {}).items())
        self.is_spoken = known.is_spoken
        self.is_in_speech = False

    def cuts(self, start: int, end: int, enclosures: list[Enclosure]) -> list[int]:
        """Where the sentences of a range begin. Each has a word, if the range has one."""
        cuts = [start]
        last_word = trim(self.tokens, start, end)[1]
        for at in self.starts[bisect_right(self.starts, start) : bisect_left(self.starts, end)]:
            before = bisect_left(enclosures, at, key=lambda each: each[0])
            if before and at < (around := enclosures[before - 1]).end:
                at = around.start if at == around.content[0] else start
            if at < last_word and has_word(self.tokens, cuts[-1], at):
                cuts.append(at)
        return cuts

    def sentences(self, start: int, end: int, inside: list[Enclosure], level: int) -> list[Span]:
        cuts = self.cuts(start, end, inside)
        return [
            Span(S, first, last, self.segments(first, last, within(inside, first, last), level + 1))
            for first, last in zip(cuts, [*cuts[1:], end], strict=True)
        ]

    def segments(self, start: int, end: int, inside: list[Enclosure], level: int) -> list[Span]:
        if level > MAX_DEPTH:
            raise InputError(f"quotes and brackets are nested more than {MAX_DEPTH} deep")
        inside = self.with_dashes(start, end, inside)
        enclosed = [self.enclosed(each, start, level) for each in inside]
        first, last = (bisect_left(self.known_clauses, ((at, 0),)) for at in (start, end))
        found: list[tuple[Range, str | None]] = [*self.known_clauses[first:last]]
        if self.find_clauses and (own := _outside(start, end, inside)):
            found += [(each, None) for each in self.find_clauses(self.tokens, own)]
        clauses = {self.fit(clause, kind, enclosed, start, end): kind for clause, kind in found}
        spans = [Span(SEG, *each, [], kind) for each, kind in clauses.items() if each]
        return nest(spans + enclosed, MAX_DEPTH - level)

    def enclosed(self, enclosure: Enclosure, host_start: int, level: int) -> Span:
        start, end, content, kinds, inside = enclosure
        is_several = len(self.cuts(*content, inside)) > 1
        kind = kinds[0]
        if len(kinds) > 1 and not self.is_speech(start, end, host_start, is_several):
            kind = QUOTED
        was_in_speech = self.is_in_speech
        self.is_in_speech |= kind == SPEECH
        build = self.sentences if kind == SPEECH or is_several else self.segments
        children = build(*content, inside, level + 1)
        self.is_in_speech = was_in_speech
        return Span(SEG, start, end, children, kind)

    def with_dashes(self, start: int, end: int, enclosures: list[Enclosure]) -> list[Enclosure]:
        """Add the pairs of dashes that have words before, between and after them."""
        tokens, dash, position = self.tokens, None, start
        first, last = trim(tokens, start, end)
        found: list[Enclosure] = []
        for at in _outside(start, end, enclosures):
            if (form := tokens[at][0]) == ";":
                dash = None
            elif form in DASHES and first < at < last and is_dash(tokens, at):
                if dash is None or not has_word(tokens, dash, at):
                    dash = at
                else:
                    inner = within(enclosures, dash, at)
                    found += within(enclosures, position, dash)
                    found.append(Enclosure(dash, at + 1, (dash + 1, at), (INSERTION,), inner))
                    dash, position = None, at
        return found + within(enclosures, position, end) if found else enclosures

    def is_speech(self, start: int, end: int, host_start: int, is_several: bool) -> bool:
        """Whether a pair of quotes holds sentences, not a title or a quoted phrase."""
        tokens, language = self.tokens, self.language
        words = [at for at in range(start, end) if not is_punctuation(tokens[at].form)]
        if self.is_spoken is not None and not self.is_in_speech:
            return 2 * sum(self.is_spoken[at] for at in words) >= len(words)
        ending = [token.form for token in tokens[words[-1] + 1 : end - 1]]
        before = tokens[start - 1].form if has_word(tokens, host_start, start) else ""
        if is_several or before == ":" or before in language.saying_verbs:
            return True
        is_final = any(map(language.is_terminal, ending))
        if before and not is_punctuation(before):
            is_sentence = tokens[words[0]].form[0].isupper() and len(words) > 4
            return is_final and (is_sentence or ending != ["."]) or ending == [","] and is_sentence
        after = tokens[end].form if end < len(tokens) else "."
        near = (
            token.form
            for token in tokens[max(start - 12, host_start) : start] + tokens[end : end + 4]
        )
        is_reported = not language.saying_verbs.isdisjoint(near) or not language.saying_verbs
        if before and len(words) < 4 and not is_reported and not {"!", "?"} & {*ending}:
            return False
        is_set_off = after in (",", ";") or language.is_terminal(after) or after in DASHES
        return is_set_off or after in language.saying_verbs or bool({*ending} - QUOTES - {")"})

    def fit(
        self, clause: Range, kind: str | None, enclosed: Sequence[Span], start: int, end: int
    ) -> Range | None:
        """A clause with its closing comma, if it is a part of the range.

        An infinitive must be set off by punctuation, and so must a clause that rules have found.
        """
        tokens = self.tokens
        first, last = words = trim(tokens, *clause)
        if not start <= first < last <= end or words == trim(tokens, start, end):
            return None
        for edge in (first, last - 1):
            at = bisect_right(enclosed, edge, key=lambda span: span.start) - 1
            if at >= 0 and edge < enclosed[at].end:
                inner = trim(tokens, enclosed[at].start, enclosed[at].end)
                if words == inner or not words[0] <= inner[0] < inner[1] <= words[1]:
                    return None
                first, last = min(first, enclosed[at].start), max(last, enclosed[at].end)
        if last + 1 < end and (tokens[last].form, tokens[last + 1].form) == (".", ","):
            last += 1
        outside = (tokens[at].form for at in (first - 1, last) if start <= at < end)
        if kind in (None, INFINITIVE) and not all(map(is_punctuation, outside)):
            return None
        return first, last + (last < end and tokens[last].form == ",")


def _outside(start: int, end: int, enclosures: Iterable[Enclosure]) -> list[int]:
    """The indices of a range that lie in none of its enclosures."""
    indices: list[int] = []
    for each in enclosures:
        indices += range(start, each.start)
        start = each.end
    return indices + list(range(start, end))
