"""Match the quotes and brackets of a paragraph, in any quotation style."""

from collections.abc import Sequence
from typing import NamedTuple

from my_library.text.languages import Language
from my_library.text.marks import BRACKETS, DOUBLE_QUOTES, QUOTES, direction, touches_previous
from my_library.text.straight_quotes import straight_directions
from my_library.text.tokens import Token, is_punctuation

Range = tuple[int, int]

_APOSTROPHES = ("'", "’", "´")
# Stands on the stack for a mark that an earlier paragraph left open.
_EARLIER = -1
# Looking a few marks deep is enough for real text and keeps the time linear.
_DEPTH = 8
# A lone single quote may be an apostrophe, and so says nothing of tokens further back than this.
_SINGLE_REACH = 60
_TITLE_TOKENS = 8


class Surroundings(NamedTuple):
    """``opener`` is a quote that is open at a paragraph's start.

    ``is_closed_later`` says that a later paragraph closes or repeats what is open at its end.
    ``is_announced`` says that a colon comes just before it.
    """

    opener: str | None = None
    is_closed_later: bool = False
    is_announced: bool = False


class Pairing(NamedTuple):
    """Token indices. ``pairs`` maps each opening mark to its closing one.

    A quote without a partner here governs a range, which reaches to the next quote of its style or
    to the paragraph's edge: one of ``after_opener`` or ``before_closer``. If the partner is in
    another paragraph, the range is one of ``passing`` instead, and its mark is not ``unbalanced``.
    ``left_open`` is the quote that is open at the end, and ``closes_earlier`` says that the first
    quote of its style closes.
    """

    pairs: dict[int, int]
    unbalanced: list[int]
    after_opener: list[Range]
    before_closer: list[Range]
    passing: list[Range]
    left_open: str | None
    closes_earlier: bool


def pair_marks(
    tokens: Sequence[Token], language: Language, surroundings: Surroundings | None = None
) -> Pairing:
    """
    >>> from my_library.configs import load_language
    >>> tokens = (english := load_language("en")).tokenize("'The boys' hats,' said I. 'Go")
    >>> pair_marks(tokens, english)[:3]
    ({0: 6}, [], [(10, 12)])
    """
    matcher = _Matcher(tokens, language, surroundings or Surroundings())
    marks = language.paired_marks
    indices = [at for at, token in enumerate(tokens) if token[0] in marks]
    straight = [at for at in indices if tokens[at][0] == '"']
    # With „ or “ about, a straight quote may close one of those.
    is_mixed = any(tokens[at][0] in "„“" for at in indices)
    if not is_mixed and not all(direction(tokens, at) for at in straight):
        is_open = matcher.surroundings.opener == '"'
        matcher.ways = straight_directions(tokens, straight, language, is_open)
    for number, index in enumerate(indices):
        matcher.read(index, indices[number + 1 : number + _DEPTH])
    return matcher.finish()


class _Matcher:
    def __init__(
        self, tokens: Sequence[Token], language: Language, surroundings: Surroundings
    ) -> None:
        self.tokens, self.language, self.surroundings = tokens, language, surroundings
        self.stack = [_EARLIER] if surroundings.opener else []
        self.ways: dict[int, int] = {}
        self.pairs: dict[int, int] = {}
        self.unbalanced: list[int] = []
        self.before_closer: list[Range] = []
        self.passing: list[Range] = []
        self.closes_earlier = False
        # Where the next opening mark of the same form is, and where each form last closed.
        self.next_opener: dict[int, int] = {}
        self.last_opener = dict.fromkeys(map(self.form, self.stack), _EARLIER)
        self.last_closer: dict[str, int] = {}

    def form(self, index: int) -> str:
        return (self.surroundings.opener or "") if index == _EARLIER else self.tokens[index].form

    def direction(self, index: int) -> int:
        return self.ways.get(index) or direction(self.tokens, index)

    def closers(self, form: str) -> Sequence[str]:
        return self.language.quotation_pairs.get(form) or BRACKETS.get(form, "").split()

    def read(self, index: int, following: Sequence[int]) -> None:
        form = self.form(index)
        way = self.direction(index) if form in QUOTES else 0
        opener = self.find_opener(index, -1 if way > 0 and self.ends_speech(index) else way)
        if opener is not None:
            if not self.is_part_of_word(opener, index, following):
                self.close(opener, index)
        elif self.closers(form) and (way >= 0 or self.is_closed_next(index, following)):
            if not self.is_elision(index):
                self.open(index)
        elif form not in _APOSTROPHES or index and is_punctuation(self.form(index - 1)):
            self.unbalanced.append(index)
            if form in QUOTES:
                self.closes_earlier |= form not in self.last_closer and not self.before_closer
                floor = 0 if form in DOUBLE_QUOTES else index - _SINGLE_REACH
                start = max(self.last_closer.get(form, -1) + 1, floor)
                self.before_closer.append((start, index + 1))
                self.last_closer[form] = index

    def find_opener(self, index: int, way: int) -> int | None:
        """The open mark that this one closes. Only a double quote closes past a double quote."""
        form = self.form(index)
        for at in reversed(self.stack[-_DEPTH:]):
            opener = self.form(at)
            if form in (closers := self.closers(opener)):
                is_usual = form == closers[0]
                # A mark that differs from its opener closes even with its space on the wrong side.
                is_misspaced = is_usual and form != opener and opener in DOUBLE_QUOTES and at >= 0
                if way < 0 or is_misspaced or not way and (is_usual or form != opener):
                    return at
            if opener in DOUBLE_QUOTES and form not in DOUBLE_QUOTES:
                break
        return None

    def ends_speech(self, index: int) -> bool:
        """Whether a quote before a verb of saying only has its space on the wrong side."""
        after = self.tokens[index + 1 : index + 2]
        is_reported = any(each.form in self.language.saying_verbs for each in after)
        return is_reported and index > 0 and is_punctuation(self.form(index - 1))

    def is_closed_next(self, index: int, following: Sequence[int]) -> bool:
        """Whether a double quote that closes nothing must be an opening one with a wrong space."""
        form = self.form(index)
        later = next((at for at in following if self.form(at) in DOUBLE_QUOTES), None)
        if form not in DOUBLE_QUOTES or later is None or self.may_be_inches(index):
            return False
        return self.form(later) == self.closers(form)[0] and self.direction(later) < 0

    def follows_word(self, index: int) -> bool:
        return index > 0 and self.form(index - 1)[-1].isalnum()

    def may_be_inches(self, index: int) -> bool:
        is_glued = touches_previous(self.tokens, index)
        return self.form(index) in ('"', "”") and is_glued and self.form(index - 1)[-1].isdecimal()

    def is_part_of_word(self, opener: int, index: int, following: Sequence[int]) -> bool:
        """Whether a mark as in "boys' hats" or '12" record' leaves the closing to the next one."""
        form = self.form(index)
        if not (form in _APOSTROPHES and self.follows_word(index) or self.may_be_inches(index)):
            return False
        later = next((at for at in following if self.form(at) in (form, self.form(opener))), None)
        if later is None:
            return form in _APOSTROPHES and (opener == _EARLIER or self.runs_on(opener, index))
        return self.form(later) == form and direction(self.tokens, later) < 0

    def runs_on(self, opener: int, index: int) -> bool:
        """Whether a paragraph is part of a longer speech, and no title that begins a sentence."""
        after = self.tokens[index + 1 : index + 2]
        is_ending = self.form(index - 1).endswith(("s", "in"))
        if opener or not is_ending or not any(each.form[0].islower() for each in after):
            return False
        is_linked = self.surroundings.opener == self.form(0) or self.surroundings.is_closed_later
        return is_linked or index > _TITLE_TOKENS

    def is_elision(self, index: int) -> bool:
        """Whether a quote before a small word, as in "'ouse", lies within one of its form.

        So is that of an ending in capitals, which was cut from its word.
        """
        form, after = self.form(index), index + 1
        is_inside = bool(self.stack) and self.form(self.stack[-1]) == form
        is_glued = touches_previous(self.tokens, after)
        if form not in ("'", "‘") or not is_glued:
            return False
        return is_inside and self.form(after)[0].islower() or self.form(after) in ("S", "D", "LL")

    def open(self, index: int) -> None:
        form = self.form(index)
        if form in self.last_opener:
            self.next_opener[self.last_opener[form]] = index
        self.last_opener[form] = index
        if self.stack[:1] == [_EARLIER] and form == self.form(_EARLIER):
            self.unbalanced.append(self.stack.pop(0))
        self.stack.append(index)

    def close(self, opener: int, index: int) -> None:
        while (inner := self.stack.pop()) != opener:
            self.unbalanced.append(inner)
        self.last_closer[self.form(index)] = index
        if opener == _EARLIER:
            self.closes_earlier = True
            self.passing.append((0, index + 1))
        elif not self.are_apostrophes(opener, index):
            self.pairs[opener] = index

    def are_apostrophes(self, first: int, last: int) -> bool:
        """As in "'ouse is goin' up" or "'bout ten. The boys' hats"."""
        if self.form(first) != "'" or not self.follows_word(last):
            return False
        inner = [token.form for token in self.tokens[first + 1 : last]]
        is_long = len(inner) > 3 and inner[-1].endswith("in")
        has_stop = any(map(self.language.is_terminal, inner)) and inner[-1].endswith(("s", "in"))
        return not inner[0][0].isupper() and (is_long or has_stop)

    def finish(self) -> Pairing:
        size, is_closed_later = len(self.tokens), self.surroundings.is_closed_later
        unclosed = {at for at in self.unbalanced + self.stack if at < 0 or self.opens_quote(at)}
        reaching = [at for at in self.stack if at in unclosed and at not in self.next_opener]
        last = reaching[0] if reaching else None
        if is_closed_later and last is not None:
            self.passing.append((max(last, 0), size))
            self.stack.remove(last)
            unclosed.remove(last)
        elif is_closed_later:
            self.before_closer.append((max(self.last_closer.values(), default=-1) + 1, size))
        unbalanced = [at for at in self.unbalanced + self.stack if at >= 0]
        return Pairing(
            self.pairs,
            sorted(at for at in unbalanced if self.form(at) not in _APOSTROPHES),
            [(max(at, 0), self.next_opener.get(at, size)) for at in sorted(unclosed)],
            self.before_closer,
            self.passing,
            None if last is None else self.form(last),
            self.closes_earlier,
        )

    def opens_quote(self, index: int) -> bool:
        """Whether an unbalanced mark was read as an opening quote, and no apostrophe."""
        was_opened = index in self.next_opener or index in self.last_opener.values()
        form, after = self.form(index), self.tokens[index + 1 : index + 2]
        is_apostrophe = form == "'" and not any(each.form[0].isupper() for each in after)
        return was_opened and form in QUOTES and not is_apostrophe
