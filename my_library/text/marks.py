"""What punctuation does: pair up as quotes and brackets, or end a sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from my_library.text.languages import Language
from my_library.text.tokens import Token, is_punctuation

BRACKETS = {"(": ")", "[": "]", "{": "}"}
DOUBLE_QUOTES = frozenset(['"', "``", "''", "„", "“", "”", "‟", "»", "«"])
SINGLE_QUOTES = frozenset("'`‚‘’‛›‹")
QUOTES = DOUBLE_QUOTES | SINGLE_QUOTES
DASHES = frozenset(["-", "--", "---", "–", "—", "―"])


class Pairing(NamedTuple):
    """Token indices: ``pairs`` maps each opening mark to its closing one."""

    pairs: dict[int, int]
    unbalanced: list[int]


def touches_previous(tokens: Sequence[Token], index: int) -> bool:
    return 0 < index < len(tokens) and tokens[index - 1].end == tokens[index].start


def _direction(tokens: Sequence[Token], index: int) -> int:
    """1 if the spacing says that a mark opens, -1 if it closes, and 0 if it does not say."""
    left, right = touches_previous(tokens, index), touches_previous(tokens, index + 1)
    if left and right:
        before, after = tokens[index - 1].form, tokens[index + 1].form
        left = not (before in DASHES or before in BRACKETS or before == ":")
        right = not is_punctuation(after)
    return right - left


def pair_marks(tokens: Sequence[Token], language: Language) -> Pairing:
    """Match the quotes and brackets of a paragraph, in any quotation style."""
    closers = language.quotation_pairs | {mark: [closer] for mark, closer in BRACKETS.items()}
    marks = set(closers).union(*closers.values())
    pairs: dict[int, int] = {}
    unbalanced: list[int] = []
    stack: list[int] = []
    for index, token in enumerate(tokens):
        if token.form not in marks:
            continue
        direction = _direction(tokens, index) if token.form in QUOTES else 0
        # Looking a few marks deep is enough for real text and keeps the time linear.
        openers = [at for at in stack[-8:] if token.form in closers[tokens[at].form]]
        if openers and direction <= 0:
            while (opener := stack.pop()) != openers[-1]:
                unbalanced.append(opener)
            pairs[opener] = index
        elif token.form in closers and direction >= 0:
            stack.append(index)
        else:
            unbalanced.append(index)
    apostrophes = ("'", "’")
    return Pairing(
        pairs, sorted(at for at in unbalanced + stack if tokens[at].form not in apostrophes)
    )


def _is_abbreviation(tokens: Sequence[Token], stop: int, language: Language) -> bool:
    if tokens[stop].form != "." or not touches_previous(tokens, stop):
        return False
    word = tokens[stop - 1].form
    is_short = word.isalpha() and len(word) == 1 or word.isdigit() and len(word) <= 3
    is_dotted = "." in word and len(word) <= 7 and word[0].isalpha()
    is_listed = word in language.abbreviations
    goes_on = tokens[stop + 1].form not in language.sentence_starts
    return (is_short or is_dotted or is_listed) and goes_on


def _is_reporting_clause(
    tokens: Sequence[Token], stop: int, index: int, language: Language
) -> bool:
    """Whether a capital after a quoted "?" or "!" is only a name or "I", as in '"Go!" Ann said.'"""
    if tokens[stop].form == "." or tokens[index - 1].form not in QUOTES or index != stop + 2:
        return False
    is_name = tokens[index].form not in language.sentence_starts
    return is_name and any(
        each.form in language.saying_verbs for each in tokens[index + 1 : index + 3]
    )


def find_sentence_starts(tokens: Sequence[Token], language: Language) -> list[int]:
    """The tokens that follow the end of a sentence, whether inside a quotation or not.

    >>> from my_library.configs import load_language
    >>> german = load_language("de")
    >>> find_sentence_starts(german.tokenize("Am 3. Mai? »Ja!« rief sie. »Gut.« So."), german)
    [5, 12, 16]
    """
    starts: list[int] = []
    stop = None
    for index, token in enumerate(tokens):
        if language.is_terminal(token.form):
            stop = index
        elif token.form in (",", ";", ":") or token.form == ")" and tokens[index - 1].form != ".":
            stop = None
        elif stop is not None and not is_punctuation(token.form):
            start = stop + 1
            while start < index and (_closes(tokens, start) or tokens[start].form in DASHES):
                start += 1
            is_glued = start == index == stop + 1 and touches_previous(tokens, index)
            has_word = any(
                not is_punctuation(each.form) for each in tokens[max(stop - 8, 0) : stop]
            )
            if (
                has_word
                and not token.form[0].islower()
                and not _is_reporting_clause(tokens, stop, index, language)
                and not (is_glued and not token.form.istitle())
                and not (index == stop + 1 and _is_abbreviation(tokens, stop, language))
            ):
                starts.append(start)
            stop = None
    return starts


def _closes(tokens: Sequence[Token], index: int) -> bool:
    form = tokens[index].form
    if form in QUOTES or form == "_":
        direction = _direction(tokens, index)
        return direction < 0 or direction == 0 and touches_previous(tokens, index)
    return form in BRACKETS.values()
