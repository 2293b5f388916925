"""Edits that bring in what real text has around its stops and commas, and keep the labels."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import groupby, pairwise

from my_library.segmentation.clause_rules import rules_for
from my_library.segmentation.drafts import Draft, Spaced
from my_library.segmentation.spans import COMPLEMENT, RELATIVE
from my_library.text.marks import QUOTES

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_INITIALS = "ABCDEFGHJKKKLMNOPRSTWXZ"


def _sentences(draft: Draft) -> list[tuple[int, int]]:
    """Those that begin with a word and end with a final mark after a word."""
    items = draft.items
    return [
        (start, end)
        for start, end in pairwise([0, *draft.starts, len(items)])
        if end - start > 1 and items[start].is_word and items[end - 2].is_word
        if draft.language.is_terminal(items[end - 1].form)
    ]


def _inner_words(draft: Draft) -> list[int]:
    """The words that have a word of their sentence on both sides."""
    items = draft.items
    return [
        at
        for at in range(1, len(items) - 1)
        if all(item.form.isalnum() for item in items[at - 1 : at + 2])
        if not items[at].begins_sentence and not items[at + 1].begins_sentence
    ]


@cache
def _sorted(words: frozenset[str]) -> list[str]:
    return sorted(words)


def _abbreviation(draft: Draft) -> str:
    """A listed one, an initial, or a date without its year."""
    random, listed = draft.random, _sorted(frozenset(draft.language.abbreviations))
    if random.random() < 0.08:
        return f"{random.randint(1, 31)}.{random.randint(1, 12)}"
    return random.choice(listed if listed and random.random() < 0.8 else _INITIALS)


def footnotes(draft: Draft) -> None:
    random = draft.random
    style = random.choice(["[]", "[]", "[]", "raised"])
    for _, end in reversed(_sentences(draft)):
        for _ in range(random.choice([0, 1, 1, 2 if style == "[]" else 1])):
            note = str(random.randint(1, random.choice([9, 40, 150])))
            note = random.choice([note] * 8 + ["a", "b"]) if style == "[]" else note
            forms = ["[", note, "]"] if style == "[]" else [note.translate(_RAISED)]
            draft.insert_after(end - 1, [(form, False) for form in forms])


def list_numbers(draft: Draft) -> None:
    """Number the first sentence, or all."""
    random = draft.random
    numbers = random.choice(["123456789", "123456789", "abcdefghi", ["I", "II", "III", "IV"]])
    mark, first = random.choice("...)"), random.randrange(3)
    sentences = [each for each in _sentences(draft) if not draft.items[each[0]].is_spoken]
    chosen = sentences if random.random() < 0.4 else [each for each in sentences if not each[0]]
    bullet = random.choice("-•*–") if random.random() < 0.25 else None
    for number, (start, _) in reversed(list(zip(numbers[first:], chosen, strict=False))):
        forms = [(bullet, True)] if bullet else [(number, True), (mark, False)]
        draft.insert_before(start, forms)
        for at in range(start, start + len(forms)):
            draft.change(at, clauses=())


def missing_space(draft: Draft) -> None:
    ends = [end for _, end in _sentences(draft) if end < len(draft.items)]
    if places := [at for at in ends if draft.items[at].form.istitle()]:
        draft.change(draft.random.choice(places), has_space=False)


def doubled_marks(draft: Draft) -> None:
    for _, end in _sentences(draft):
        if (form := draft.items[end - 1].form) in ("!", "?"):
            draft.change(end - 1, form=form + draft.random.choice([form, 2 * form, "!"]))


def emphasis(draft: Draft) -> None:
    """Plain text's italics, around a sentence or its first word."""
    mark = draft.random.choice("__=*")
    items = draft.items
    for start in reversed([at for at, item in enumerate(items) if item.is_word]):
        is_first = start == 0 or items[start].begins_sentence or items[start - 1].form in QUOTES
        if is_first and draft.random.random() < 0.5:
            end = next((at for at in range(start, len(items)) if not items[at].is_word), start)
            is_whole = draft.language.is_terminal(items[end].form) and draft.random.random() < 0.7
            draft.insert_after(end if is_whole else start, [(mark, False)])
            draft.insert_before(start, [(mark, False)])


def capitals(draft: Draft) -> None:
    start = draft.random.randrange(len(draft.items))
    for at in range(start, min(start + draft.random.randint(2, 6), len(draft.items))):
        draft.change(at, form=draft.items[at].form.upper())


def inner_abbreviation(draft: Draft) -> None:
    """Before a word in mid-sentence, mostly one with a capital or a digit."""
    places = _inner_words(draft)
    hard = [at for at in places if not draft.items[at][0][0].islower()]
    if places:
        at = draft.random.choice(hard if hard and draft.random.random() < 0.7 else places)
        forms: list[Spaced] = []
        for _ in range(draft.random.choice([1, 1, 1, 2, 3])):
            forms += [(_abbreviation(draft), True), (".", False)]
        if draft.random.random() < 0.2:
            forms += [
                ("(", True),
                (draft.items[draft.random.choice(places)].form, False),
                (")", False),
            ]
        draft.insert_before(at, forms)


def initial(draft: Draft) -> None:
    """In place of a name and the comma after it, as before a speech that is resumed."""
    items = draft.items
    places = [
        at
        for at in range(1, len(items) - 2)
        if items[at].form.istitle() and items[at + 1].form == "," and items[at + 2].form in QUOTES
        if items[at + 2].has_space and not items[at].begins_sentence
    ]
    if places:
        draft.change(at := draft.random.choice(places), form=draft.random.choice(_INITIALS))
        draft.change(at + 1, form=".")


def lost_commas(draft: Draft) -> None:
    """Those at the edges of clauses, as in hasty writing."""
    items = draft.items
    for at in reversed(range(1, len(items) - 1)):
        before, mark, after = items[at - 1 : at + 2]
        is_edge = before.is_word and after.is_word and before.clauses != after.clauses
        if mark.form == "," and is_edge and draft.random.random() < 0.7:
            draft.remove(at)


def vocative(draft: Draft) -> None:
    """Put one of the text's names or nouns before a sentence, with a comma.

    Or in place of the frame of indirect speech without a conjunction, which is then a main clause.
    """
    items, listed = draft.items, draft.language.sentence_starts
    names = [each.form for each in items[1:] if each.form.istitle() and each.form not in listed]
    places = [(start, end) for start, end in _sentences(draft) if items[start].form in listed]
    if not names or not places:
        return
    start, end = draft.random.choice(places)
    own = next((at for at in range(start, end) if items[at].clauses), start)
    is_indirect = own > start and items[own].clauses[0][1] == COMPLEMENT
    words = [each.form for each in items[own : end - 1]]
    is_last = is_indirect and items[end - 2].clauses[:1] == items[own].clauses[:1]
    if is_last and len(words) > 2 and not rules_for(draft.language.code).opens(words):
        main = [each._replace(clauses=each.clauses[1:]) for each in items[own:end]]
        items[start:end] = [main[0]._replace(begins_sentence=True), *main[1:]]
    if items[start].form in listed:
        draft.change(start, form=items[start].form.lower())
    draft.insert_before(start, [(draft.random.choice(names), True), (",", False)])
    for at in (start, start + 1):
        draft.change(at, clauses=())


def sister_clause(draft: Draft) -> None:
    """Repeat a relative clause after a noun or name that another clause follows."""
    items = draft.items
    runs = (list(run) for _, run in groupby(items, lambda item: item.clauses[-1:]))
    whole = Counter(clause for item in items for clause in item.clauses)
    relatives = [
        run[: len(run) - (run[-1].form == ",")]
        for run in runs
        if run[0].clauses and run[0].clauses[-1][1] == RELATIVE and run[0].form.islower()
        if whole[run[0].clauses[-1]] == len(run) < 12 and all(each.is_word for each in run[:-1])
    ]
    places = [
        at
        for at in range(1, len(items) - 2)
        if items[at].form.istitle() and not items[at].begins_sentence and items[at + 1].form == ","
        if items[at + 2].clauses[:-1] == items[at].clauses and items[at + 2].clauses
        if items[at + 2].clauses[-1][1] != RELATIVE
    ]
    if relatives and places:
        host = items[at := draft.random.choice(places)]
        clauses = (*host.clauses, (-1, RELATIVE))
        copy = [
            each._replace(has_space=True, is_spoken=host.is_spoken, clauses=clauses)
            for each in draft.random.choice(relatives)
        ]
        items[at + 1 : at + 1] = [host.beside(",", False), *copy]


def final_abbreviation(draft: Draft) -> None:
    """In place of the name or noun that ends a sentence."""
    items = draft.items
    ends = [end for _, end in _sentences(draft) if items[end - 1].form == "." and end < len(items)]
    if places := [end - 2 for end in ends if items[end - 2].form.istitle()]:
        form = draft.random.choice([_abbreviation(draft), draft.random.choice(_INITIALS)])
        draft.change(draft.random.choice(places), form=form)


def ordinal(draft: Draft) -> None:
    """With a full stop, between a small word and a capital."""
    items, random = draft.items, draft.random
    places = [a for a in _inner_words(draft) if items[a][0].istitle() and items[a - 1][0].islower()]
    if places:
        number = str(random.randint(1, random.choice([9, 99, 99, 300])))
        draft.insert_before(random.choice(places), [(number, True), (".", False)])


def spaced_marks(draft: Draft) -> None:
    """As in a corpus that was tokenised before."""
    draft.items[:] = [item._replace(has_space=True) for item in draft.items]


# In the order in which they are applied.
CLUTTER: dict[str, Callable[[Draft], None]] = {
    edit.__name__: edit
    for edit in (
        vocative,
        sister_clause,
        lost_commas,
        initial,
        final_abbreviation,
        inner_abbreviation,
        ordinal,
        doubled_marks,
        missing_space,
        capitals,
        emphasis,
        footnotes,
        list_numbers,
        spaced_marks,
    )
}
