"""New training paragraphs, put together from the parts of old ones."""

from collections.abc import Iterator, Sequence
from random import Random

from more_itertools import split_when

from my_library.segmentation.drafts import to_spaced, to_tokens
from my_library.text.tokens import Token, is_punctuation


def mix_pieces(
    paragraphs: Sequence[Sequence[Token]], num_copies: int, random: Random
) -> Iterator[list[Token]]:
    """Copies in which half the runs of words after a comma give way to other such runs."""
    if not num_copies:
        return
    split = [
        list(split_when(to_spaced(each), lambda a, b: is_punctuation(a[0]) or is_punctuation(b[0])))
        for each in paragraphs
    ]
    places = [
        (row, at)
        for row, runs in enumerate(split)
        for at in range(1, len(runs))
        if runs[at - 1][0][0] == "," and not is_punctuation(runs[at][0][0])
    ]
    for _ in range(num_copies):
        copy = list(map(list, split))
        for row, at in random.sample(places, len(places) // 2):
            other_row, other_at = random.choice(places)
            copy[row][at] = split[other_row][other_at]
        yield from (to_tokens([form for run in runs for form in run]) for runs in copy)
