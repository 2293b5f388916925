"""What punctuation does: pair up as quotes and brackets, or end a sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from my_library.text.tokens import Token, is_punctuation

BRACKETS = {"(": ")", "[": "]", "{": "}"}
DOUBLE_QUOTES = frozenset(['"', "``", "''", "„", "“", "”", "‟", "»", "«"])
SINGLE_QUOTES = frozenset("'`‚‘’‛›‹")
QUOTES = DOUBLE_QUOTES | SINGLE_QUOTES
DASHES = frozenset(["-", "--", "---", "–", "—", "―"])
_CLOSERS = {
    **BRACKETS,
    '"': '" “ ”',
    "``": "'' \"",
    "''": "''",
    "„": "“ ” \" ''",
    "“": '” “ "',
    "”": "”",
    "‟": "”",
    "»": "« »",
    "«": "»",
    "'": "' ’",
    "`": "'",
    "‚": "‘ ’ '",
    "‘": "’ '",
    "‛": "’",
    "›": "‹",
    "‹": "›",
}
_CLOSING_MARKS = frozenset(" ".join(_CLOSERS.values()).split())
_ABBREVIATIONS = frozenset(
    """Aug Bros Co Corp Dec Dez Feb Inc Jan Jh Jr Ltd Mill Mio Mrd No Nov Oct Okt Sep Sept Str a.m
    p.m etc ff usf usw""".split()
)
# Capitalised, these words mostly begin a sentence, even after an initial or no mark at all.
SENTENCE_STARTS = frozenset(
    """Aber Alle Allerdings Alles Als Also Am An Auch Auf Aus Außerdem Bei Beim Bereits Bis Bisher
    Da Dabei Dafür Daher Damit Danach Dann Das Dazu Dem Den Denn Dennoch Der Deshalb Die Dies Diese
    Dieser Dieses Doch Dort Du Durch Ein Eine Einem Einen Einer Einige Er Erst Es Für Gegen Gestern
    Habe Heute Hier Ich Ihr Im Immer In Inzwischen Jetzt Kein Keine Laut Leider Man Mehr Mein Meine
    Mit Nach Nachdem Neben Nicht Noch Nun Nur Ob Obwohl Ohne Schon Sehr Sein Seine Seit Sie So Trotz
    Um Und Unser Unsere Unter Viele Vom Von Vor Warum Was Wegen Weil Wenn Wer Wie Wir Wo Während Zu
    Zudem Zum Zur Zwar Über A After And As At But For He How However If It My Our Please She Thanks
    That The Then There These They This We What When You""".split()
)
_SAYING = frozenset(
    """added answered asked asks called cried exclaimed replied said says shouted
    whispered""".split()
)


class Pairing(NamedTuple):
    """Token indices: ``pairs`` maps each opening mark to its closing one."""

    pairs: dict[int, int]
    unbalanced: list[int]


def is_terminal(form: str) -> bool:
    return form[0] in ".!?…" and is_punctuation(form)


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


def pair_marks(tokens: Sequence[Token]) -> Pairing:
    """Match the quotes and brackets of a paragraph, in any quotation style."""
    pairs: dict[int, int] = {}
    unbalanced: list[int] = []
    stack: list[int] = []
    for index, token in enumerate(tokens):
        if token.form not in _CLOSERS and token.form not in _CLOSING_MARKS:
            continue
        direction = _direction(tokens, index) if token.form in QUOTES else 0
        # Looking a few marks deep is enough for real text and keeps the time linear.
        openers = [at for at in stack[-8:] if token.form in _CLOSERS[tokens[at].form].split()]
        if openers and direction <= 0:
            while (opener := stack.pop()) != openers[-1]:
                unbalanced.append(opener)
            pairs[opener] = index
        elif token.form in _CLOSERS and direction >= 0:
            stack.append(index)
        else:
            unbalanced.append(index)
    apostrophes = ("'", "’")
    return Pairing(
        pairs, sorted(at for at in unbalanced + stack if tokens[at].form not in apostrophes)
    )


def _is_abbreviation(tokens: Sequence[Token], stop: int, next_word: str) -> bool:
    if tokens[stop].form != "." or not touches_previous(tokens, stop):
        return False
    word = tokens[stop - 1].form
    is_short = word.isalpha() and len(word) == 1 or word.isdigit() and len(word) <= 3
    is_dotted = "." in word and len(word) <= 7 and word[0].isalpha()
    return (is_short or is_dotted or word in _ABBREVIATIONS) and next_word not in SENTENCE_STARTS


def _is_reporting_clause(tokens: Sequence[Token], stop: int, index: int) -> bool:
    """Whether a capital after a quoted "?" or "!" is only a name or "I", as in '"Go!" Ann said.'"""
    if tokens[stop].form == "." or tokens[index - 1].form not in QUOTES or index != stop + 2:
        return False
    is_name = tokens[index].form not in SENTENCE_STARTS
    return is_name and any(each.form in _SAYING for each in tokens[index + 1 : index + 3])


def find_sentence_starts(tokens: Sequence[Token]) -> list[int]:
    """The tokens that follow the end of a sentence, whether inside a quotation or not.

    >>> from my_library.text.tokens import tokenize
    >>> find_sentence_starts(tokenize("Am 3. Mai? »Ja!« rief sie. »Gut.« So."))
    [5, 12, 16]
    """
    starts: list[int] = []
    stop = None
    for index, token in enumerate(tokens):
        if is_terminal(token.form):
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
                and not _is_reporting_clause(tokens, stop, index)
                and not (is_glued and not token.form.istitle())
                and not (index == stop + 1 and _is_abbreviation(tokens, stop, token.form))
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
