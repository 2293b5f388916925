"""Let segments guide the parse of a whole sentence, without cutting it up."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

from my_library.parsing.frames import Range
from my_library.text.tokens import is_punctuation


def count_crossings(forms: Sequence[str], segments: Sequence[Range]) -> NDArray:
    """(num_words, num_words + 1): how many segments an arc enters or leaves; head 0 is the root.

    A segment that is a subtree has one such arc, so a cost for each favours the trees that agree
    with the segments. Punctuation attaches freely.

    >>> count_crossings(["Geh", "wenn", "nötig"], [(1, 3)]).tolist()
    [[0, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0]]
    """
    positions = numpy.arange(-1, len(forms))
    crossings = numpy.zeros((len(forms), len(forms) + 1), dtype=numpy.int16)
    for start, end in segments:
        inside = (start <= positions) & (positions < end)
        crossings += inside[1:, None] != inside
    crossings[[is_punctuation(form) for form in forms]] = 0
    return crossings
