"""Plots that compare authors (the paper's Figures 4 and 5), and that follow a book's chapters."""

import io
import warnings
from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy
from numpy.typing import NDArray

from my_library.segmentation.counts import VOICES
from my_library.segmentation.spans import CLAUSE_KINDS
from my_library.segmentation.stylometry import MEASURES, Profile

_ALONE = ("speech_share", "words_per_sentence", "segments_per_sentence", "mean_depth")
_BY_VOICE = ("clauses_per_100_words", "clause_depth")
# For bars and bands, and for lines and dots.
_COLOURS = {
    "": ("#c9d1dc", "#414b59"),
    "narration": ("#b9d0ea", "#1f4e79"),
    "speech": ("#f8d9a0", "#a35f00"),
}
_MAX_WORKS_AS_ROWS = 20
_MAX_LABEL = 30


def plot_all(profiles: Sequence[Profile]) -> dict[str, bytes]:
    """A PNG for each name. The course of the books is drawn if they have their chapters."""
    kinds = {kind.capitalize(): f"{kind}_clauses_per_100_words" for kind in CLAUSE_KINDS}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        images = {name: _compare(profiles, name, {"": name}) for name in (*_BY_VOICE, *_ALONE)}
        images["clause_kinds"] = _compare(profiles, "clauses_per_100_words", kinds)
        if works := [each for each in profiles if len(each.chapters) > 1]:
            for name in ("speech_share", *_BY_VOICE):
                images[f"{name}_by_chapter"] = _follow(works, name)
    return images


def _series(name: str) -> dict[str, str]:
    """For each voice that a measure is drawn for, its column."""
    return {"": name} if name in _ALONE else {voice: f"{voice}_{name}" for voice in VOICES}


def _estimates(profiles: Sequence[Profile], column: str) -> NDArray:
    """(3, num_profiles): values, lower and upper ends, with NaN for what is unknown."""
    return numpy.array([each.estimates[column] for each in profiles], float).reshape(-1, 3).T


def _label(text: str, size: int = _MAX_LABEL) -> str:
    return text if len(text) <= size else text[: size - 1].rstrip() + "…"


def _figure(title: str, width: float, height: float, rows: int, columns: int, **shared: Any) -> Any:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), dpi=130, layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", fontsize=11)
    for axes in figure.subplots(rows, columns, squeeze=False, **shared).flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=9)
    return figure


def _to_png(figure: Any) -> bytes:
    found = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in figure.axes)
    entries = {label: handle for pairs in found for handle, label in pairs}
    figure.legend(
        entries.values(), entries, loc="outside lower right", ncols=4, frameon=False, fontsize=8
    )
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()


def _compare(profiles: Sequence[Profile], name: str, panels: dict[str, str]) -> bytes:
    """A bar for each author and a dot for each work. A lone author's works get the bars."""
    bars = [each for each in profiles if each.work is None]
    dots = [each for each in profiles if each.work is not None]
    labels = [each.author for each in bars]
    if len(bars) == 1 and len(dots) <= _MAX_WORKS_AS_ROWS:
        bars, labels = dots, [each.work or "" for each in dots]
    dots = dots if len(dots) > len(bars) else []
    row_of = {each.author: row for row, each in enumerate(bars)}
    lines = ceil(len(panels) / 2)
    height = 0.9 + lines * (0.4 + 0.5 * len(bars))
    columns = len(panels) // lines
    figure = _figure(MEASURES[name].title, 5.2, height, lines, columns, sharex=True, sharey=True)
    for axes, (title, measure) in zip(figure.axes, panels.items(), strict=True):
        series = _series(measure)
        width = 0.7 / len(series)
        for at, (voice, column) in enumerate(series.items()):
            (light, dark), shift = _COLOURS[voice], (at - (len(series) - 1) / 2) * width
            rows, (values, lows, highs) = numpy.arange(len(bars)) + shift, _estimates(bars, column)
            axes.barh(rows, numpy.nan_to_num(values), width, color=light, label=voice or None)
            axes.hlines(rows, lows, highs, "#1c2430", linewidth=1.2, label="95% interval")
            if dots:
                places = _estimates(dots, column)[0], [row_of[each.author] + shift for each in dots]
                axes.scatter(*places, 16, dark, alpha=0.6, linewidths=0, zorder=3, label="one work")
        axes.set_title(title, loc="left", fontsize=9)
        axes.set_yticks(range(len(bars)), list(map(_label, labels)), parse_math=False)
    figure.axes[0].set(xlim=(0, None), ylim=(len(bars) - 0.5, -0.5))
    return _to_png(figure)


def _follow(works: Sequence[Profile], name: str) -> bytes:
    """A panel for each work, all on one scale. A very wide interval may leave its panel."""
    from matplotlib.ticker import MaxNLocator

    columns = 1 if len(works) <= 4 else ceil(len(works) ** 0.5 / 2)
    rows, title = ceil(len(works) / columns), f"{MEASURES[name].title}, by chapter"
    figure = _figure(title, 5.2 * columns, 0.8 + 1.6 * rows, rows, columns)
    chapters = [chapter for work in works for chapter in work.chapters]
    every = numpy.nan_to_num([_estimates(chapters, each) for each in _series(name).values()])
    top = 1.05 * min(every.max(), 1.5 * every[:, 0].max()) or 1
    for axes, work in zip(figure.axes, works, strict=False):
        series = _series(name)
        for at, (voice, column) in enumerate(series.items()):
            light, dark = _COLOURS[voice]
            values, lows, highs = _estimates(work.chapters, column)
            shift = 0.16 * (at - (len(series) - 1) / 2)
            places = numpy.array([each.chapter for each in work.chapters]) + shift
            is_thin = numpy.isnan(lows)
            axes.vlines(places, lows, highs, light, lw=2.5, label=None if at else "95% interval")
            sure = numpy.where(is_thin, numpy.nan, values)
            axes.plot(places, sure, "o-", color=dark, markersize=3, lw=1.1, label=voice or None)
            if numpy.isfinite(values[is_thin]).any():
                thin = places[is_thin], values[is_thin]
                axes.scatter(*thin, 12, "white", edgecolors=dark, label="too little text")
        heading = f"{_label(work.author, 20)}: {_label(work.work or '', 45)}"
        axes.set_title(heading, loc="left", fontsize=9, parse_math=False)
        axes.set_ylim(-top / 40, top)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    for axes in figure.axes[len(works) :]:
        axes.set_visible(False)
    return _to_png(figure)
