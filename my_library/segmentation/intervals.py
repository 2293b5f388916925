"""Confidence intervals for a ratio of counts that come in clusters, such as chapters."""

from math import sqrt

from numpy.typing import NDArray

_MIN_CLUSTERS = 3


def ratio_interval(
    counts: NDArray, sizes: NDArray, is_share: bool = False
) -> tuple[float, float] | None:
    """The 95% interval of ``counts.sum() / sizes.sum()``, or None with too few clusters.

    Both have a number for each cluster. Leaving out one cluster at a time (the jackknife) shows
    how many times more the ratio varies than it would with independent counts. The counts are
    divided by that factor, if it is over 1, and get a score interval with Student's t: Wilson's
    for a share, and that of a Poisson count for a rate. So even a count of 0 has a range.

    >>> from numpy import array
    >>> [round(each, 2) for each in ratio_interval(array([20, 60, 40, 40]), array([100] * 4))]
    [0.21, 0.76]
    """
    from scipy.special import stdtrit

    counts, sizes = counts[sizes > 0], sizes[sizes > 0]
    if (clusters := len(sizes)) < _MIN_CLUSTERS:
        return None
    size = float(sizes.sum())
    ratio = float(counts.sum()) / size
    variance = (clusters - 1) * float(((counts.sum() - counts) / (size - sizes)).var())
    spread = ratio * (1 - ratio * is_share)
    if spread and variance > spread / size:
        size = spread / variance
    weight = float(stdtrit(clusters - 1, 0.975)) ** 2 / size
    middle, reach = ratio + weight / 2, sqrt(weight * (spread + weight / 4))
    scale = 1 + weight * is_share
    return max(middle - reach, 0) / scale, (middle + reach) / scale
