"""What punctuation does: open, close, or end a sentence."""

import re
from collections.abc import Sequence

from my_library.text.languages import Language
from my_library.text.tokens import Token, is_punctuation

BRACKETS = {"(": ")", "[": "]", "{": "}"}
DOUBLE_QUOTES = frozenset(['"', "``", "''", "„", "“", "”", "‟", "»", "«"])
SINGLE_QUOTES = frozenset("'`‚‘’‛›‹")
QUOTES = DOUBLE_QUOTES | SINGLE_QUOTES
DASHES = frozenset(["-", "--", "---", "–", "—", "―"])
EMPHASIS = frozenset("_=*")

# An initial, an ordinal, or a date without its year.
_SHORT = re.compile(r"[^\W\d]|\d{1,3}|\d\d?\.\d\d?")
_LIST_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*|[a-z]|[IVX]{1,4}")
_NOTE_NUMBER = re.compile(r"[⁰¹²³⁴-⁹]+")


def touches_previous(tokens: Sequence[Token], index: int) -> bool:
    return 0 < index < len(tokens) and tokens[index - 1].end == tokens[index].start


def direction(tokens: Sequence[Token], index: int) -> int:
    """1 if a mark opens, -1 if it closes, and 0 if neither spacing nor its neighbours say."""
    left, right = touches_previous(tokens, index), touches_previous(tokens, index + 1)
    if left != right:
        return right - left
    if index in (0, len(tokens) - 1):
        return 1 if index == 0 else -1
    before, after = tokens[index - 1].form, tokens[index + 1].form
    if left:
        is_opened = before in QUOTES and not touches_previous(tokens, index - 1)
        left = not (before in DASHES or before in BRACKETS or before == ":" or is_opened)
        return (not is_punctuation(after)) - left
    # Text that was tokenised before has a space on both sides.
    if after in (",", ";", ")", ".") or after == tokens[index].form:
        return -1
    return int(before in (":", "(", tokens[index].form) and not after[0].islower())


def is_dash(tokens: Sequence[Token], index: int) -> bool:
    """Whether a token is a dash, and not a hyphen or the stroke in "1914–18"."""
    form = tokens[index].form
    if form in ("-", "–"):
        is_glued = touches_previous(tokens, index + 1) and tokens[index + 1].form[0].isalnum()
        return not is_glued and not (form == "-" and touches_previous(tokens, index))
    return form in DASHES


def _is_abbreviation(tokens: Sequence[Token], stop: int, language: Language) -> bool:
    if tokens[stop].form != "." or not touches_previous(tokens, stop):
        return False
    word = tokens[stop - 1].form
    is_short = _SHORT.fullmatch(word) is not None
    is_dotted = "." in word and len(word) <= 7 and word[0].isalpha()
    goes_on = tokens[stop + 1].form not in language.sentence_starts
    return (is_short or is_dotted or language.is_abbreviation(word)) and goes_on


def _is_reporting_clause(
    tokens: Sequence[Token], stop: int, index: int, language: Language
) -> bool:
    """Whether a capital after a quoted "?" or "!" is only a name or "I", as in '"Go!" Ann said.'"""
    if tokens[stop].form == "." or tokens[index - 1].form not in QUOTES or index > stop + 3:
        return False
    is_name = tokens[index].form not in language.sentence_starts and not language.verb_comes_first
    return is_name and any(
        each.form in language.saying_verbs for each in tokens[index + 1 : index + 3]
    )


def _note_length(tokens: Sequence[Token], index: int) -> int:
    """How many tokens a footnote mark has that clings to what is before it, or 0."""
    if not touches_previous(tokens, index):
        return 0
    if tokens[index].form == "[":
        inside = [token.form for token in tokens[index + 1 : index + 4]]
        return inside.index("]") + 2 if "]" in inside else 0
    return int(_NOTE_NUMBER.fullmatch(tokens[index].form) is not None)


def _breaks_off(tokens: Sequence[Token], index: int) -> bool:
    """Whether a dash ends a quotation."""
    after = index + 1
    return after < len(tokens) and tokens[after].form in QUOTES and direction(tokens, after) < 0


def find_sentence_starts(tokens: Sequence[Token], language: Language) -> list[int]:
    """The tokens that follow the end of a sentence, whether inside a quotation or not.

    >>> from my_library.configs import load_language
    >>> german = load_language("de")
    >>> find_sentence_starts(german.tokenize("Am 3. Mai? »Ja!« rief sie. »Gut.« So."), german)
    [5, 12, 16]
    """
    starts: list[int] = []
    stop, resume = None, 0
    for index, token in enumerate(tokens):
        form = token.form
        if stop is None and form.isalpha() or index < resume:
            continue
        if language.is_terminal(form) or form in DASHES and _breaks_off(tokens, index):
            is_first_word = index - 1 == (starts[-1] if starts else 0)
            is_listed = (
                is_first_word and form == "." and _LIST_NUMBER.fullmatch(tokens[index - 1][0])
            )
            stop = None if is_listed else index
        elif form in (",", ";", ":") or form == ")" and tokens[index - 1].form != ".":
            stop = None
        elif stop is not None and (size := _note_length(tokens, index)):
            resume = index + size
        elif stop is not None and not is_punctuation(form):
            if _begins_sentence(tokens, stop, index, language):
                starts.append(first_token(tokens, max(stop + 1, resume), index))
            stop = None
    return starts


def _begins_sentence(tokens: Sequence[Token], stop: int, index: int, language: Language) -> bool:
    """``index`` is the first word after the final mark ``stop``."""
    form = tokens[index].form
    is_glued = index == stop + 1 and touches_previous(tokens, index)
    is_next = index == stop + 1 or index == stop + 2 and tokens[stop + 1].form == "("
    return (
        any(not is_punctuation(each.form) for each in tokens[max(stop - 8, 0) : stop])
        and not form[0].islower()
        and not _is_reporting_clause(tokens, stop, index, language)
        and not (is_glued and not form.istitle())
        and not (is_next and _is_abbreviation(tokens, stop, language))
    )


def first_token(tokens: Sequence[Token], start: int, word: int) -> int:
    """Where a sentence begins in the marks ``start:word``: past those that end the one before."""
    while start < word and (_closes(tokens, start) or tokens[start].form in DASHES):
        start += 1
    return start


def _closes(tokens: Sequence[Token], index: int) -> bool:
    form = tokens[index].form
    if form in QUOTES or form in EMPHASIS:
        way = direction(tokens, index)
        is_spaced_closer = form in ("”", "’") and way == 0
        return way < 0 or way == 0 and touches_previous(tokens, index) or is_spaced_closer
    return form in BRACKETS.values()
