"""Plots that compare authors (the paper's Figures 4 and 5)."""

import io
from collections.abc import Sequence

from my_library.segmentation.stylometry import MEASURES, Profile


def plot_measure(profiles: Sequence[Profile], measure: str) -> bytes:
    """A PNG with a bar for each author and a dot for each work."""
    from matplotlib.figure import Figure

    authors = [each for each in profiles if each.work is None]
    rows = {each.author: row for row, each in enumerate(authors)}
    works = [each for each in profiles if each.work is not None]
    figure = Figure(figsize=(5.2, 1.3 + 0.4 * len(authors)), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.barh(
        list(rows.values()),
        [each.measures()[measure] for each in authors],
        0.6,
        color="#b9d0ea",
        label="all works",
    )
    values, heights = (
        [each.measures()[measure] for each in works],
        [rows[each.author] for each in works],
    )
    axes.scatter(
        values, heights, 22, "#1f4e79", alpha=0.75, zorder=3, clip_on=False, label="one work"
    )
    axes.set_yticks(list(rows.values()), list(rows), parse_math=False)
    axes.invert_yaxis()
    axes.set_title(MEASURES[measure], loc="left", fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower right", ncols=2, frameon=False, fontsize=8)
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()
