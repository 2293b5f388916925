"""Give no word two subjects or two objects."""

from collections.abc import Mapping
from itertools import product

import numpy
from numpy.typing import NDArray

_OTHER, _SUBJECT, _OBJECT = range(3)


def _role(relation: str) -> int:
    """An ``outer`` subject is that of a clause whose predicate is itself a clause."""
    main, _, subtype = relation.partition(":")
    if main in ("nsubj", "csubj") and subtype != "outer":
        return _SUBJECT
    return _OBJECT if main == "obj" else _OTHER


def keep_one_of_each(scores: NDArray, heads: NDArray, relations: Mapping[int, str]) -> None:
    """Where rivals share a head, rule out the relations that cost least to lose.

    ``scores``, of shape (num_words, num_relations), is overwritten. ``heads`` is 0 for a root.

    >>> scores = numpy.array([[0.0, 5.0, 4.0], [0.0, 3.0, 1.0]])
    >>> keep_one_of_each(scores, numpy.array([3, 3]), {0: "obl", 1: "nsubj", 2: "obj"})
    >>> scores.argmax(axis=1).tolist()
    [2, 1]
    """
    roles = numpy.array([_role(relations[at]) for at in range(scores.shape[1])])
    chosen = roles[scores.argmax(axis=1)] * (heads > 0)
    slots, counts = numpy.unique((3 * heads + chosen)[chosen != _OTHER], return_counts=True)
    for head in set((slots[counts > 1] // 3).tolist()):
        rivals = numpy.flatnonzero((heads == head) & (chosen != _OTHER))
        # Shape: (num_rivals, 3)
        best = numpy.stack(
            [scores[rivals][:, roles == role].max(axis=1, initial=-1e9) for role in range(3)], 1
        )
        # The last row stands for giving a role to no word.
        gains = numpy.vstack([best - best[:, [_OTHER]], numpy.zeros(3)])
        likeliest = ([*(-gains[:-1, role]).argsort()[:2], -1] for role in (_SUBJECT, _OBJECT))
        pairs = ((a, b) for a, b in product(*likeliest) if a != b or a == -1)
        winners = max(pairs, key=lambda pair: gains[pair, (_SUBJECT, _OBJECT)].sum())
        for at, word in enumerate(rivals):
            role = winners.index(at) + 1 if at in winners else _OTHER
            scores[word, roles != role] = -numpy.inf
