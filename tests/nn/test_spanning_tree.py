from functools import cache
from itertools import product

import numpy
import pytest

from my_library.nn.spanning_tree import best_tree, best_trees
from tests.support import assert_one_tree


@cache
def all_trees(size):
    def is_tree(heads):
        reached = [0]
        for node in reached:
            reached += [word for word, head in enumerate(heads, 1) if head == node]
        return heads.count(0) == 1 and len(reached) == size + 1

    return numpy.array(list(filter(is_tree, product(range(size + 1), repeat=size))))


@pytest.mark.parametrize("size", range(1, 7))
@pytest.mark.parametrize("kind", ["random", "ties", "many roots"])
def test_agrees_with_brute_force(size, kind):
    random, words = numpy.random.default_rng(size), numpy.arange(size)
    assert len(all_trees(size)) == size ** (size - 1)
    for _ in range(150):
        scores = random.normal(size=(size, size + 1)) * 5
        scores = scores.round(-1) if kind == "ties" else scores
        scores[:, 0] += 8 * (kind == "many roots")
        heads = best_tree(scores)
        assert_one_tree(heads)
        assert scores[words, heads].sum() == pytest.approx(
            scores[words, all_trees(size)].sum(1).max()
        )


def test_long_sentence_with_many_cycles():
    scores = numpy.random.default_rng(0).normal(size=(600, 600))
    assert_one_tree(best_tree(numpy.pad(scores + scores.T, ((0, 0), (1, 0)))))


def test_a_batch_gives_each_sentence_its_best_tree():
    random, sizes = numpy.random.default_rng(0), numpy.arange(300) % 6 + 1
    mask = numpy.arange(6) < sizes[:, None]
    is_head = (numpy.arange(7) <= sizes[:, None, None]) & ~numpy.eye(6, 7, 1, dtype=bool)
    scores = numpy.where(is_head, random.normal(size=(300, 6, 7)), -1e4)
    for heads, each, size in zip(best_trees(scores, mask).tolist(), scores, sizes, strict=True):
        assert heads == best_tree(each[:size, : size + 1]) + [0] * (6 - size)
