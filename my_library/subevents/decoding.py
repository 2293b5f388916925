"""From pair probabilities to one consistent structure: coreference clusters in a hierarchy."""

from collections.abc import Iterator, Sequence

import numpy
from numpy.typing import NDArray

from my_library.subevents.documents import (
    COREF,
    NO_REL,
    PARENT_CHILD,
    to_relations,
)

_MAX_SWEEPS = 10


def decode_pairwise(probabilities: NDArray, threshold: float) -> NDArray:
    """The paper's decoding: each pair's likeliest relation, which may contradict another pair's.

    ``probabilities`` is (num_events, num_events, 4), and the result (num_events, num_events). NoRel
    is weighted so that a relation with no other rival wins from the probability ``threshold`` on.
    """
    weights = numpy.ones(4)
    weights[NO_REL] = threshold / (1 - threshold)
    relations = (probabilities * weights).argmax(axis=-1)
    numpy.fill_diagonal(relations, COREF)
    return relations


def decode_hierarchy(probabilities: NDArray, threshold: float, coref_threshold: float) -> NDArray:
    """Relations that are the closure of a forest of coreference clusters.

    Events are clustered by their mean probability of coreference. A pair in the closure gains its
    probability less ``threshold``. Each cluster in turn moves, with its subtree, below the parent
    where it gains most, until none can gain more. The link to that parent must gain by itself.
    """
    return next(decode_hierarchies(probabilities, [threshold], coref_threshold))


def decode_hierarchies(
    probabilities: NDArray, thresholds: Sequence[float], coref_threshold: float
) -> Iterator[NDArray]:
    """``decode_hierarchy`` at each threshold."""
    clusters = _cluster(probabilities[..., COREF], coref_threshold)
    _, index, sizes = numpy.unique(clusters, return_inverse=True, return_counts=True)
    order, starts = numpy.argsort(index, kind="stable"), sizes.cumsum() - sizes
    # Shape: (num_clusters, num_clusters)
    totals = probabilities[..., PARENT_CHILD]
    for _ in range(2):
        totals = numpy.add.reduceat(totals[order], starts, dtype=float).T
    for threshold in thresholds:
        above = _arrange(totals - threshold * numpy.outer(sizes, sizes))
        yield to_relations(index[:, None] == index, above[numpy.ix_(index, index)])


def _arrange(gains: NDArray) -> NDArray:
    # Whether one cluster is at or above another.
    above = numpy.eye(len(gains), dtype=bool)
    # Likely parents settle first, so that their children find them in place.
    order = numpy.argsort(-gains.clip(min=0).sum(axis=1), kind="stable")
    order = order[gains.max(axis=0)[order] > 0]
    # A move reads columns.
    above, gains = numpy.asfortranarray(above), numpy.asfortranarray(gains)
    for _ in range(_MAX_SWEEPS):
        if not sum(_move(cluster, above, gains) for cluster in order):
            break
    return above


def _move(cluster: int, above: NDArray, gains: NDArray) -> bool:
    subtree = above[cluster].copy()
    as_ancestor = gains[:, subtree].sum(axis=1) * ~subtree
    # A place inside the subtree stands for having no parent, which gains nothing.
    as_parent = numpy.where(subtree, 0.0, -numpy.inf)
    likely = (gains[:, cluster] > 0) & ~subtree
    as_parent[likely] = as_ancestor @ above[:, likely]
    parent = as_parent.argmax()
    if as_parent[parent] <= as_ancestor @ above[:, cluster] + 1e-9:
        return False
    ancestors = above[~subtree, parent] & ~subtree[parent]
    above[numpy.ix_(~subtree, subtree)] = ancestors[:, None]
    return True


def _cluster(coref: NDArray, threshold: float) -> NDArray:
    if len(coref) < 2:
        return numpy.zeros(len(coref))
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = 1 - coref[numpy.triu_indices(len(coref), 1)].clip(0, 1)
    return fcluster(linkage(distances, "average"), 1 - threshold, "distance")


def count_violations(relations: NDArray) -> tuple[int, int]:
    """How many chains of two links lack the third link that they imply, and how many there are."""
    is_other = ~numpy.eye(len(relations), dtype=bool)
    above, same = relations == PARENT_CHILD, (relations == COREF) & is_other
    down, level = above.astype(numpy.float32), same.astype(numpy.float32)
    descents, levels = down @ down + down @ level + level @ down, level @ level * is_other
    return int(descents[~above].sum() + levels[~same].sum()), int(descents.sum() + levels.sum())
