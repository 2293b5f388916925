"""The rule system, which turns a paragraph into a tree (Hildebrand et al. 2020, section 3).

It counts marks, as the paper's does, but it does not stop at one that it cannot balance: such a
mark stays plain punctuation. Which stretches are subordinate clauses is left to a clause finder.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence

from my_library.errors import InputError
from my_library.segmentation.spans import MAX_DEPTH, SEG, S, Span, has_word, trim
from my_library.text.languages import Language
from my_library.text.marks import (
    DASHES,
    QUOTES,
    find_sentence_starts,
    pair_marks,
    touches_previous,
)
from my_library.text.tokens import Token, is_punctuation

Range = tuple[int, int]
# Takes the tokens and the indices of a stretch, less what quotes, brackets and dashes enclose in
# it. Gives token ranges of subordinate clauses. Those that do not fit the stretch are dropped.
ClauseFinder = Callable[[Sequence[Token], Sequence[int]], Iterable[Range]]


def apply_rules(
    tokens: Sequence[Token],
    language: Language,
    find_clauses: ClauseFinder,
    starts: Sequence[int] | None = None,
) -> list[Span]:
    """The sentences of a paragraph. ``starts`` gives the sentence boundaries, if they are known.

    >>> from my_library.configs import load_language
    >>> tokens = (german := load_language("de")).tokenize("Er rief: »Halt!« Ich blieb.")
    >>> first, second = apply_rules(tokens, german, lambda *_: [])
    >>> first.children[0]
    Span(label='SEG', start=3, end=7, children=[Span(label='S', start=4, end=6, children=[])])
    """
    starts = find_sentence_starts(tokens, language) if starts is None else starts
    return _Rules(tokens, language, find_clauses, starts).sentences(0, len(tokens), 0)


class _Rules:
    def __init__(
        self,
        tokens: Sequence[Token],
        language: Language,
        find_clauses: ClauseFinder,
        starts: Sequence[int],
    ) -> None:
        self.tokens = tokens
        self.find_clauses = find_clauses
        self.starts = set(starts)
        self.pairs = pair_marks(tokens, language).pairs
        self.is_terminal = language.is_terminal

    def outside_pairs(self, start: int, end: int) -> list[int]:
        """The indices of a range, with each pair of marks standing as its opening mark."""
        indices = []
        while start < end:
            indices.append(start)
            start = self.pairs.get(start, start) + 1
        return indices

    def cuts(self, start: int, end: int) -> list[int]:
        """Where the sentences of a range begin. Each has a word, if the range has one."""
        cuts = [start]
        last_word = trim(self.tokens, start, end)[1]
        for at in self.outside_pairs(start, end):
            if at in self.starts and at < last_word and has_word(self.tokens, cuts[-1], at):
                cuts.append(at)
        return cuts

    def sentences(self, start: int, end: int, level: int) -> list[Span]:
        cuts = self.cuts(start, end)
        return [
            Span(S, first, last, self.segments(first, last, level + 1))
            for first, last in zip(cuts, [*cuts[1:], end], strict=True)
        ]

    def segments(self, start: int, end: int, level: int) -> list[Span]:
        if level > MAX_DEPTH:
            raise InputError(f"quotes and brackets are nested more than {MAX_DEPTH} deep")
        indices = self.outside_pairs(start, end)
        enclosed = []
        for first, last in self.enclosures(indices):
            if self.is_speech(first, last, start) or len(self.cuts(first + 1, last)) > 1:
                children = self.sentences(first + 1, last, level + 1)
            else:
                children = self.segments(first + 1, last, level + 1)
            enclosed.append(Span(SEG, first, last + 1, children))
        covered = {at for span in enclosed for at in range(span.start, span.end)}
        own = [at for at in indices if at not in covered]
        found = self.find_clauses(self.tokens, own) if own else []
        clauses = {self.fit(clause, enclosed, start, end) for clause in found}
        return _nest(enclosed + [Span(SEG, *each, []) for each in clauses if each], level)

    def enclosures(self, indices: Sequence[int]) -> list[Range]:
        """The outermost pairs of quotes, brackets and dashes that have a word between them."""
        tokens = self.tokens
        found: list[Range] = []
        dash = None
        for at in indices:
            if at in self.pairs:
                found.append((at, self.pairs[at]))
            elif tokens[at].form == ";":
                dash = None
            elif is_dash(tokens, at) and has_word(tokens, indices[0], at):
                if dash is None or not has_word(tokens, dash, at):
                    dash = at
                elif has_word(tokens, at, indices[-1] + 1) or indices[-1] in self.pairs:
                    del found[bisect_left(found, (dash, dash)) :]
                    found.append((dash, at))
                    dash = None
        return [(first, last) for first, last in found if has_word(tokens, first, last)]

    def is_speech(self, first: int, last: int, host_start: int) -> bool:
        """Whether quotes hold sentences, not a title or a quoted phrase."""
        tokens = self.tokens
        if tokens[first].form not in QUOTES:
            return False
        ending = [token.form for token in tokens[trim(tokens, first, last)[1] : last]]
        before = tokens[first - 1].form if has_word(tokens, host_start, first) else ""
        after = tokens[last + 1].form if last + 1 < len(tokens) else "."
        if before == ":" or any(self.is_terminal(form) or form == "," for form in ending):
            return True
        is_set_off = before in ("", ",", ";") or before in DASHES
        return is_set_off and (after in (",", ";") or self.is_terminal(after) or after in DASHES)

    def fit(self, clause: Range, enclosed: Sequence[Span], start: int, end: int) -> Range | None:
        """A clause with its closing comma, if it is a part of the range set off by punctuation."""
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
        outside = [at for at in (first - 1, last) if start <= at < end]
        if not all(is_punctuation(tokens[at].form) for at in outside):
            return None
        return first, last + (last < end and tokens[last].form == ",")


def is_dash(tokens: Sequence[Token], index: int) -> bool:
    """Whether a token is a dash, and not a hyphen or the stroke in "1914–18"."""
    form = tokens[index].form
    if form in ("-", "–"):
        is_glued = touches_previous(tokens, index + 1) and tokens[index + 1].form[0].isalnum()
        return not is_glued and not (form == "-" and touches_previous(tokens, index))
    return form in DASHES


def _nest(spans: Iterable[Span], level: int) -> list[Span]:
    """Put each span into the smallest one around it. One that crosses another is dropped."""
    top: list[Span] = []
    stack: list[Span] = []
    for span in sorted(spans, key=lambda each: (each.start, -each.end)):
        while stack and stack[-1].end <= span.start:
            stack.pop()
        if (not stack or span.end <= stack[-1].end) and level + len(stack) < MAX_DEPTH:
            (stack[-1].children if stack else top).append(span)
            stack.append(span)
    return top
