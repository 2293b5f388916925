"""The stretches of a paragraph that are set off as a whole: by paired marks, or as speech."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from my_library.segmentation.spans import INSERTION, QUOTED, SPEECH, has_word
from my_library.text.languages import Language
from my_library.text.marks import BRACKETS, DASHES, QUOTES, direction
from my_library.text.pairing import Pairing, Range
from my_library.text.tokens import Token, is_punctuation


class Enclosure(NamedTuple):
    """The tokens ``start:end``, of which ``content`` lies within any marks.

    ``kinds`` are those that it can have, and ``children`` the enclosures directly inside it.
    """

    start: int
    end: int
    content: Range
    kinds: tuple[str, ...]
    children: list["Enclosure"]


def within(enclosures: Sequence[Enclosure], start: int, end: int) -> list[Enclosure]:
    """Those of a row of enclosures that begin in a range."""
    first, last = (bisect_left(enclosures, at, key=lambda each: each[0]) for at in (start, end))
    return list(enclosures[first:last])


def certain_enclosures(tokens: Sequence[Token], pairing: Pairing) -> list[Enclosure]:
    """The outermost pairs of marks with a word in them, and speech that runs over paragraphs."""
    ranges = [(start, end, True) for start, end in pairing.passing]
    ranges += [(first, last + 1, False) for first, last in pairing.pairs.items()]
    found: list[Enclosure] = []
    # From the inside out, so that each takes those before it that it covers.
    for start, end, is_passing in sorted(ranges, key=lambda each: (each[1], -each[0], each[2])):
        if has_word(tokens, start, end):
            first = bisect_left(found, start, key=lambda each: each[0])
            children, found[first:] = found[first:], []
            kinds = (INSERTION,) if tokens[start].form in BRACKETS else (SPEECH, QUOTED)
            found.append(
                as_speech(tokens, start, end, children)
                if is_passing
                else Enclosure(start, end, (start + 1, end - 1), kinds, children)
            )
    return found


def as_speech(
    tokens: Sequence[Token], start: int, end: int, children: list[Enclosure]
) -> Enclosure:
    """Speech with a mark at both ends, at one, or at neither."""
    first = tokens[start].form
    opens = (first in QUOTES or first in DASHES) and not (children and children[0].start == start)
    closes = tokens[end - 1].form in QUOTES and not (children and children[-1].end == end)
    return Enclosure(start, end, (start + opens, end - closes), (SPEECH,), children)


def with_unpaired_speech(
    tokens: Sequence[Token],
    language: Language,
    enclosures: list[Enclosure],
    is_spoken: Sequence[bool],
    starts: Container[int],
) -> list[Enclosure]:
    """Add the runs of spoken words that no pair of marks holds.

    Sentences, which begin at ``starts``, are one speech only if a mark or a reporting clause
    binds them.
    """
    result: list[Enclosure] = []
    position = 0
    for start, end in _spoken_runs(tokens, language, enclosures, is_spoken, starts):
        before = within(enclosures, position, start)
        floor = before[-1].end if before else position
        result += before
        start, position = _with_marks(tokens, language, start, end, floor, enclosures)
        whole = as_speech(tokens, start, position, within(enclosures, start, position))
        cuts = [start, position]
        is_framed = (
            start and start not in starts or position < len(tokens) and position not in starts
        )
        if whole.content == (start, position) and not is_framed:
            inner = {at for each in whole.children for at in range(each.start + 1, each.end)}
            for at in range(start + 1, position):
                is_whole = has_word(tokens, cuts[-2], at) and has_word(tokens, at, position)
                if at in starts and at not in inner and is_whole:
                    cuts.insert(-1, at)
        result += [
            as_speech(tokens, a, b, within(whole.children, a, b))
            for a, b in zip(cuts, cuts[1:], strict=False)
        ]
    return result + within(enclosures, position, len(tokens))


def _spoken_runs(
    tokens: Sequence[Token],
    language: Language,
    enclosures: list[Enclosure],
    is_spoken: Sequence[bool],
    starts: Container[int],
) -> Iterator[Range]:
    """From word to word. An enclosure counts as a word of a sentence that has spoken ones too."""
    ends = {each.start: each.end for each in enclosures}
    run: list[Range] = []
    at = 0
    while at <= len(tokens):
        end = ends.get(at, at + 1)
        if at == len(tokens) or at in ends or not is_punctuation(tokens[at].form):
            words = (each for each in range(at, end) if not is_punctuation(tokens[each].form))
            goes_on = at < len(tokens) and is_spoken[next(words)]
            if run:
                gap = range(run[-1][1], at)
                is_new = any(each in starts for each in (*gap, at))
                is_enclosed = at in ends or run[-1][0] in ends
                forms = {tokens[each].form for each in gap}
                has_stop = any(map(language.is_terminal, forms))
                is_marked = (
                    not forms.isdisjoint(QUOTES) or has_stop and not forms.isdisjoint(DASHES)
                )
                if not goes_on or is_new and (is_enclosed or is_marked):
                    if any(first not in ends for first, _ in run):
                        yield run[0][0], run[-1][1]
                    run = []
            if goes_on:
                run.append((at, end))
        at = end


def _with_marks(
    tokens: Sequence[Token],
    language: Language,
    start: int,
    end: int,
    floor: int,
    enclosures: list[Enclosure],
) -> Range:
    """A run of words with its final marks, and a lone quote or a dialogue dash."""
    while end < len(tokens) and (tokens[end].form == "," or language.is_terminal(tokens[end].form)):
        end += 1
    is_free = end < len(tokens) and not within(enclosures, end, end + 1)
    end += is_free and tokens[end].form in QUOTES and direction(tokens, end) <= 0
    if start > floor:
        mark, earlier = tokens[start - 1].form, tokens[start - 2].form
        is_set_off = start == 1 or earlier == ":" or language.is_terminal(earlier)
        is_opener = mark in QUOTES and direction(tokens, start - 1) >= 0
        start -= is_opener or mark in DASHES and is_set_off
    return start, end
