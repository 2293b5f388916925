"""The best dependency tree with one root (Chu and Liu 1965; Edmonds 1967)."""

import numpy
from numpy.typing import NDArray


def best_trees(scores: NDArray, mask: NDArray) -> NDArray:
    """``best_tree`` for a padded batch: (batch_size, num_words), with 0 for padding.

    Padding and a word itself must score lowest as its head. The best heads are mostly a tree
    already, which is checked for all sentences at once.
    """
    heads = scores.argmax(axis=2) * mask
    ancestors = numpy.pad(heads, [(0, 0), (1, 0)])
    for _ in range(mask.shape[1].bit_length()):
        ancestors = numpy.take_along_axis(ancestors, ancestors, axis=1)
    for row in numpy.flatnonzero(ancestors.any(axis=1) | (((heads == 0) & mask).sum(axis=1) > 1)):
        size = mask[row].sum()
        heads[row, :size] = best_tree(scores[row, :size, : size + 1])
    return heads


def best_tree(scores: NDArray) -> list[int]:
    """Each word's head in the best tree with exactly one word below the root.

    ``scores[i, h]``, of shape (num_words, num_words + 1), is the finite score of head ``h`` for
    word ``i + 1``; head 0 is the root. A tree's score is the sum over its arcs. One root is ensured
    by making every root arc costlier than any tree can gain (Stanojević and Cohen 2021).

    >>> best_tree(numpy.array([[5.0, 0.0, 1.0], [4.0, 3.0, 0.0]]))
    [0, 1]
    """
    size = len(scores) + 1
    graph = numpy.full((size, size), -numpy.inf)
    graph[1:] = scores
    numpy.fill_diagonal(graph, -numpy.inf)
    heads = _best_arborescence(graph)
    if numpy.count_nonzero(heads[1:] == 0) > 1:
        graph[1:, 0] -= 1 + size * float(numpy.ptp(scores))
        heads = _best_arborescence(graph)
    return heads[1:].tolist()


def _find_cycle(heads: list[int]) -> list[int]:
    visitor = [-1] + [0] * (len(heads) - 1)
    for start in range(1, len(heads)):
        node, path = start, []
        while not visitor[node]:
            visitor[node] = start
            path.append(node)
            node = heads[node]
        if visitor[node] == start:
            return path[path.index(node) :]
    return []


def _best_arborescence(graph: NDArray) -> NDArray:
    """Contract each cycle into its first node, in place, then undo the contractions in reverse."""
    graph = graph.copy()
    nodes = numpy.arange(len(graph))
    heads = graph.argmax(axis=1)
    contractions = []
    while found := _find_cycle(heads.tolist()):
        cycle, merged = numpy.array(found), found[0]
        # What each cycle node gains by taking an outside head instead of its own.
        gains = graph[cycle] - graph[cycle, heads[cycle]][:, None]
        entries, exits = gains.argmax(axis=0), graph[:, cycle].argmax(axis=1)
        contractions.append((cycle, heads[cycle], cycle[entries], cycle[exits]))
        as_head = graph[nodes, cycle[exits]]
        graph[cycle] = graph[:, cycle] = -numpy.inf
        graph[merged], graph[:, merged] = gains[entries, nodes], as_head
        graph[numpy.ix_(cycle, cycle)] = -numpy.inf
        heads[numpy.isin(heads, cycle)] = merged
        heads[cycle] = 0
        heads[merged] = graph[merged].argmax()
    for cycle, cycle_heads, entries, exits in reversed(contractions):
        outside_head = heads[cycle[0]]
        heads = numpy.where(heads == cycle[0], exits, heads)
        heads[cycle] = cycle_heads
        heads[entries[outside_head]] = outside_head
    return heads
