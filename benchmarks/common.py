"""Tables, plots and bootstrap intervals."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from my_library.text.conllu import Sentence
from my_library.text.corpora import resolve

# Works that no model is trained on.
UNSEEN_WORKS = ["corpus:gutenberg-kafka/22367-8.txt", "corpus:gutenberg-mann/23313-8.txt"]
GSD_TEST = "corpus:ud-german-gsd/de_gsd-ud-test.conllu"


def find(data_path: str) -> Path:
    return resolve(data_path, ()).files[0]


def running_text(sentences: Iterable[Sentence]) -> str:
    """A treebank's text, with only its paragraphs marked."""
    text = ""
    for sentence in sentences:
        is_new = any(each.startswith(("# newpar", "# newdoc")) for each in sentence.comments)
        text += ("\n\n" if is_new else " ") + sentence.surface()[0]
    return text.strip()


def f1(counts: ArrayLike) -> NDArray:
    """In percent, from (..., num_items, 3). With found equal to gold, it is an accuracy."""
    right, found, gold = numpy.moveaxis(numpy.sum(counts, axis=-2), -1, 0)
    return 200 * right / numpy.maximum(found + gold, 1)


def difference(counts: ArrayLike, baseline: ArrayLike) -> str:
    """The gain over a baseline, with its 95% interval from a paired bootstrap over the items."""
    ours, theirs = numpy.asarray(counts), numpy.asarray(baseline)
    samples = numpy.random.default_rng(0).integers(len(ours), size=(2000, len(ours)))
    low, high = numpy.percentile(f1(ours[samples]) - f1(theirs[samples]), [2.5, 97.5])
    return f"{f1(ours) - f1(theirs):+.2f} ({low:+.2f}, {high:+.2f})"


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in row), "|")
    print(flush=True)


def save_plots(
    path: Path, panels: Mapping[tuple[str, str], Mapping[str, Mapping[int, Any]]]
) -> None:
    """A row of line plots. ``panels`` maps two axis titles to named curves."""
    figure = Figure(figsize=(3.7 * len(panels), 3), dpi=110, layout="constrained")
    for axes, ((x, y), curves) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        for name, curve in curves.items():
            axes.plot(list(curve), list(curve.values()), marker="o", markersize=4, label=name)
        axes.set(xlabel=x, ylabel=y, xticks=list(curve))
        axes.spines[["top", "right"]].set_visible(False)
        if len(curves) > 1:
            axes.legend(frameon=False, fontsize=8)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)


def f1_by(keys: ArrayLike, counts: ArrayLike) -> dict[int, NDArray]:
    return {key: f1(numpy.asarray(counts)[numpy.equal(keys, key)]) for key in numpy.unique(keys)}
