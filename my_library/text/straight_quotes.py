"""Tell opening from closing where a straight quote has a space on both sides, or on neither.

That is all of them in a corpus that was tokenised before. Taking turns is not enough there: one
speech of several paragraphs would turn all later narration into speech.
"""

from collections.abc import Sequence

from my_library.text.languages import Language
from my_library.text.marks import direction
from my_library.text.tokens import Token, is_punctuation

# Costs: of going against the spacing, of an opening or closing mark that is out of turn, and of
# each token in a quotation.
_SPACING, _REOPENING, _STRAY, _TOKEN = 20.0, 2.5, 3.5, 0.004


def straight_directions(
    tokens: Sequence[Token], indices: Sequence[int], language: Language, is_open: bool
) -> dict[int, int]:
    """1 or -1 for each of the marks at ``indices``: the cheapest reading of them all.

    >>> from my_library.configs import load_language
    >>> english = load_language("en")
    >>> tokens = english.tokenize('" Go . " Now , " said I .')
    >>> straight_directions(tokens, [0, 3, 6], english, False)
    {0: 1, 3: 1, 6: -1}
    """
    # By the last mark's direction: the cost so far, and the directions as a linked list.
    best: dict[int, tuple[float, tuple]] = {1 if is_open else -1: (0.0, ())}
    position = 0
    for index in indices:
        leaning, step = _leaning(tokens, index, language), {}
        for way in (1, -1):
            out_of_turn = _REOPENING if way > 0 else _STRAY
            cost, last = min(
                (
                    cost + out_of_turn * (last == way) + _TOKEN * (index - position) * (last > 0),
                    last,
                )
                for last, (cost, _) in best.items()
            )
            step[way] = cost + max(-way * leaning, 0), (way, best[last][1])
        best, position = step, index
    left_open = _REOPENING + _TOKEN * (len(tokens) - position)
    trail = best[min(best, key=lambda way: best[way][0] + left_open * (way > 0))][1]
    ways = []
    while trail:
        way, trail = trail
        ways.append(way)
    return dict(zip(indices, reversed(ways), strict=True))


def _leaning(tokens: Sequence[Token], index: int, language: Language) -> float:
    """Above 0 if a mark's neighbours say that it opens."""
    if way := direction(tokens, index):
        return way * _SPACING
    before, after = (
        [each.form for each in part]
        for part in (tokens[max(index - 3, 0) : index], tokens[index + 1 : index + 4])
    )
    if not is_punctuation(before[-1]):
        return float(after[0][0].isupper())
    follows_report = before[-1] == "," and not language.saying_verbs.isdisjoint(before)
    is_reported = before[-1] != "." and not language.saying_verbs.isdisjoint(after)
    goes_on = language.is_terminal(before[-1]) and after[0][0].islower()
    return 4.0 * (follows_report - is_reported - goes_on)
