"""Speed on one thread, from file in to default output written, with a row for each target.

A model runs through its command's own code. Imports and the loading of models are left out on both
sides, and timed as start-up. Within a process, time is the processor's; whole processes are timed
by the clock.
"""

import argparse
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch

from benchmarks import books, scaling
from benchmarks.commands import interfaces
from benchmarks.common import print_table
from benchmarks.rivals import Setting, against_pair_passes, race, start_up

_ENCODER_WORDS = 1500


class Part(NamedTuple):
    """``run`` prints its details, and gives what its row says."""

    what: str
    target: str
    run: Callable[[Setting], Iterable[str]]
    is_default: bool = True


def german_segmenter(setting: Setting) -> Iterator[str]:
    yield race(setting, "de-segmenter", ["SoMaJo"], others=["rules", "syntok", "pySBD"])


def english_segmenter(setting: Setting) -> Iterator[str]:
    rivals = ["SoMaJo", "spaCy's parser"]
    yield race(setting, "en-segmenter", rivals, others=["en-rules", "syntok", "pySBD"])


def fast_parsers(setting: Setting) -> Iterator[str]:
    for model in ("de-parser-fast", "en-parser-fast"):
        yield f"`{model}` {race(setting, model, ['spaCy'])}"


def transformers(setting: Setting) -> Iterator[str]:
    texts = {f"{code}-parser": names[-2:] for code, names in books.BOOKS.items()}
    for model, names in (texts | {"en-subevents": books.NEWS}).items():
        found = race(setting, model, ["the base encoder"], names=names, max_words=_ENCODER_WORDS)
        yield f"`{model}` {found}"


PARTS = {
    "de-segmenter": Part("`de-segmenter`", "3x SoMaJo usually, 2x at worst", german_segmenter),
    "en-segmenter": Part("`en-segmenter`", "2x SoMaJo, 4x spaCy's parser", english_segmenter),
    "fast-parsers": Part("the fast parsers", "2.5x spaCy", fast_parsers),
    "transformers": Part("the transformer models", "2x the base encoder", transformers),
    "paragraph": Part("40,000 tokens as one paragraph", "2x at most", scaling.one_paragraph),
    "cores": Part("one large file on two cores", "1.6x, the same bytes", scaling.two_cores),
    "reading": Part("reading, and finding the language", "20% of segmenting", scaling.reading),
    "start-up": Part("start-up", "", start_up),
    "interfaces": Part(
        "ten times the text, and the other interfaces",
        "",
        partial(interfaces, ["de-segmenter", "de-parser-fast"]),
    ),
    "features": Part("CSV, TEI, reports and chapters", "", scaling.features),
    "transformer-interfaces": Part(
        "the transformer models' interfaces",
        "",
        partial(interfaces, ["de-parser", "en-subevents"]),
        is_default=False,
    ),
    "pairs": Part("`en-subevents` against the paper's way", "", against_pair_passes, False),
}


def main() -> None:
    defaults = [name for name, part in PARTS.items() if part.is_default]
    parser = argparse.ArgumentParser(description=__doc__)
    others = [name for name in PARTS if name not in defaults]
    listed = f"by default {', '.join(defaults)}; also {', '.join(others)}"
    parser.add_argument("parts", nargs="*", default=defaults, metavar="PART", help=listed)
    parser.add_argument("--words", type=int, default=sys.maxsize, help="cut each text to so many")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"expected some of {', '.join(PARTS)}, but got {unknown[0]}")
    torch.set_num_threads(1)
    logging.getLogger("my_library").setLevel(logging.ERROR)
    with TemporaryDirectory() as folder:
        setting = Setting(Path(folder), arguments.words)
        parts = [PARTS[name] for name in arguments.parts]
        rows = [[each.what, each.target, "; ".join(each.run(setting))] for each in parts]
    print_table(["what", "target", "measured"], rows)


if __name__ == "__main__":
    main()
