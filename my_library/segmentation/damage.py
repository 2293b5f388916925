"""Edits that set speech and insertions in another style, or lose a mark, and keep the labels.

Rules break on such text, which is the paper's reason for learning a segmenter at all.
"""

from itertools import pairwise

from my_library.segmentation.drafts import Draft
from my_library.text.marks import DOUBLE_QUOTES, QUOTES, direction, is_dash
from my_library.text.pairing import pair_marks

# Outer and inner quotes.
_STYLES = [
    (("»", "«"), ("›", "‹")),
    (("„", "“"), ("‚", "‘")),
    (("„", "”"), ("‚", "’")),
    (("„", '"'), ("'", "'")),
    (("«", "»"), ("‹", "›")),
    (("“", "”"), ("‘", "’")),
    (("‘", "’"), ("“", "”")),
    (('"', '"'), ("'", "'")),
    (('"', '"'), ("'", "'")),
    (("'", "'"), ('"', '"')),
    (("``", "''"), ("`", "'")),
]
# Dashes, and whether they have spaces around them.
_DASHES = [*((dash, True) for dash in ("-", "--", "–", "—")), ("--", False), ("—", False)]
_MAX_INSERTED_WORDS = 12


def _pairs(draft: Draft) -> dict[int, int]:
    return pair_marks(draft.tokens, draft.language, draft.surroundings).pairs


def restyle(draft: Draft) -> None:
    """Change all quotes to one other style, and all dashes too."""
    tokens, pairs = draft.tokens, _pairs(draft)
    outer, inner = draft.random.choice(_STYLES)
    ways = {at: direction(tokens, at) for at, t in enumerate(tokens) if t.form in DOUBLE_QUOTES}
    ways |= dict.fromkeys(pairs, 1) | dict.fromkeys(pairs.values(), -1)
    for at, way in ways.items():
        if (form := tokens[at].form) in QUOTES:
            draft.change(at, form=(outer if form in DOUBLE_QUOTES else inner)[way < 0])
    if opener := draft.surroundings.opener:
        style = outer if opener in DOUBLE_QUOTES else inner
        draft.surroundings = draft.surroundings._replace(opener=style[0])
    _restyle_dashes(draft)


def _restyle_dashes(draft: Draft) -> None:
    tokens, (dash, is_spaced) = draft.tokens, draft.random.choice(_DASHES)
    for at in range(1, len(tokens) - 1):
        if is_dash(tokens, at):
            draft.change(at, form=dash, has_space=is_spaced)
            if draft.items[at + 1].is_word:
                draft.change(at + 1, has_space=is_spaced)


def brackets_to_dashes(draft: Draft) -> None:
    """Write the bracketed insertions inside sentences with dashes, which are rarer in the data."""
    items = draft.items
    for first, last in _pairs(draft).items():
        is_inside = not items[first].begins_sentence and last + 1 < len(items)
        if items[first].form == "(" and is_inside and items[last + 1].is_word:
            draft.change(first, form="—")
            draft.change(last, form="—")
    _restyle_dashes(draft)


def lose_mark(draft: Draft) -> None:
    """Remove one quote or bracket of a pair."""
    if marks := [at for pair in _pairs(draft).items() for at in pair]:
        draft.remove(draft.random.choice(marks))


def lose_stop(draft: Draft) -> None:
    """Remove a full stop whose sentence boundary could be found without it."""
    items, listed = draft.items, draft.language.sentence_starts
    stops = [
        at - 1
        for at in draft.starts
        if items[at - 1].form == "." and items[at].form[0].isupper()
        if items[at].form in listed or not listed or draft.random.random() < 0.2
    ]
    if stops:
        draft.remove(draft.random.choice(stops))


def _speeches(draft: Draft) -> list[tuple[int, int]]:
    """The outermost pairs of quotes that hold speech."""
    found: list[tuple[int, int]] = []
    for first, last in sorted(_pairs(draft).items()):
        item = draft.items[first]
        if item.form in QUOTES and item.is_spoken and (not found or found[-1][1] < first):
            found.append((first, last))
    return found


def _holds_report(draft: Draft, first: int, last: int) -> bool:
    """Old prints leave a reporting clause inside the quotes."""
    inner = pairwise(draft.items[first:last])
    return any(not a.is_word and b.form in draft.language.saying_verbs for a, b in inner)


def _remove_closer(draft: Draft, at: int) -> None:
    """No comma follows a "?" or "!" once the quote between them is gone."""
    forms = [item.form for item in draft.items[at - 1 : at + 2]]
    if forms[2:] == [","] and draft.language.is_terminal(forms[0]):
        draft.remove(at + 1)
    draft.remove(at)


def to_dash_dialogue(draft: Draft) -> None:
    """Open a paragraph's speech with a dash, and take all its quotes away."""
    speeches = _speeches(draft)
    if speeches and speeches[0][0] == 0 and not any(_holds_report(draft, *s) for s in speeches):
        dash, random = draft.random.choice(["–", "—", "—", "--", "-", "―"]), draft.random
        is_spaced, repeats = dash == "-" or random.random() < 0.7, random.random() < 0.3
        for first, last in reversed(speeches):
            _remove_closer(draft, last)
            if first == 0 or repeats and draft.items[first].begins_sentence:
                draft.change(first, form=dash)
                draft.change(first + 1, has_space=is_spaced)
            else:
                draft.remove(first)


def unmark_speech(draft: Draft) -> None:
    """Take the quotes from each speech after a colon, or of one sentence and reported."""
    items, starts = draft.items, {0, *draft.starts, len(draft.items)}
    for first, last in reversed(_speeches(draft)):
        is_framed = first not in starts or last + 1 not in starts
        is_set_off = first == 0 or not items[first - 1].is_word
        is_plain = is_set_off and not _holds_report(draft, first, last)
        is_short = is_framed and starts.isdisjoint(range(first + 1, last))
        if is_plain and (is_short or first and items[first - 1].form == ":"):
            _remove_closer(draft, last)
            draft.remove(first)


def insert_sentence(draft: Draft) -> None:
    """Repeat a short, plain sentence between dashes in another, before a comma or a word."""
    items, random = draft.items, draft.random
    plain = [
        items[start : end - 1]
        for start, end in pairwise([0, *draft.starts, len(items)])
        if 1 < end - start <= _MAX_INSERTED_WORDS
        and all(item.is_word and not item.clauses for item in items[start : end - 1])
    ]
    places = [at for at in range(1, len(items) - 1) if items[at - 1].is_word]
    commas = [at for at in places if items[at].form == ","]
    places = commas if random.random() < 0.7 else [at for at in places if items[at].is_word]
    if plain and places:
        first, *rest = (item.form for item in random.choice(plain))
        first = first.lower() if first in draft.language.sentence_starts else first
        words = [(form, True) for form in ("—", first, *rest, "—")]
        draft.insert_after(random.choice(places) - 1, words)
        _restyle_dashes(draft)
