"""Hildebrand et al.'s Tables 3 and 5 and Figures 6 and 7: what segments do for a parser."""

import argparse
from itertools import islice
from pathlib import Path

import numpy
from allennlp.common import Params
from numpy.typing import NDArray

from benchmarks.common import GSD_TEST, difference, f1, f1_by, print_table, save_plots
from my_library.nn.predictor import load_predictor
from my_library.parsing.analysis import Analysis
from my_library.parsing.frames import Frame
from my_library.parsing.metrics import count_right
from my_library.parsing.predictor import ParserPredictor
from my_library.parsing.reader import TreebankData, read_treebank
from my_library.parsing.relink import Relinker
from my_library.parsing.split import Split, paper_selects, split
from my_library.segmentation.ud_teacher import find_clauses
from my_library.text.pairing import Range

PAPER = {
    "roots": "SubRootsLikeOrgParseIfPossible",
    "commas": "AllCommaToMainRoot",
    "pronouns": "RelPronLikeOrgParse",
}
LENGTHS = {"under 20 words": range(20), "20 to 39": range(20, 40), "40 or more": range(40, 3000)}
ALTERNATIVES = [
    ("roots", "SubRootToUpperRoot"),
    ("commas", "AllCommaLikeOrgParse"),
    ("commas", "CommaToItsClause"),
    ("pronouns", "ChangeNothing"),
]


def gold_segments(frame: Frame) -> list[Range]:
    """Every unbroken clause of the gold tree, set off by punctuation or not."""
    found = find_clauses(frame.sentence.words)
    return [
        span for span, relation in found.items() if relation != "xcomp" and span[1] > span[0] + 1
    ]


def las(parses: list[list[Analysis]], frames: list[Frame]) -> NDArray:
    pairs = zip(parses, frames, strict=True)
    return numpy.array(
        [(count_right(p, f.sentence.words)["las"], len(p), len(p)) for p, f in pairs]
    )


def depth(cut: Split) -> int:
    levels: list[int] = []
    for part in cut.parts:
        levels.append(0 if part.parent is None else levels[part.parent] + 1)
    return max(levels)


class Trial:
    """One segmentation of a treebank. Its parts are parsed once, and relinked in any way."""

    def __init__(
        self, parser: ParserPredictor, frames: list[Frame], wholes: list[list[Analysis]]
    ) -> None:
        self.frames, self.wholes = frames, wholes
        self.cuts = [split(frame.forms, frame.segments) for frame in frames]
        self.is_nested = numpy.array([len(cut.parts) > 1 for cut in self.cuts])
        self.is_selected = numpy.array(
            [paper_selects(f.forms, c) for f, c in zip(frames, self.cuts, strict=True)]
        )
        nested = numpy.flatnonzero(self.is_nested).tolist()
        parts = [
            [frames[at].forms[w] for w in part.words]
            for at in nested
            for part in self.cuts[at].parts
        ]
        parses = iter(parser.parse_words(parts))
        self.parts = {at: list(islice(parses, len(self.cuts[at].parts))) for at in nested}

    def score(self, changed: dict[int, list[Analysis]]) -> NDArray:
        return las([changed.get(at, whole) for at, whole in enumerate(self.wholes)], self.frames)

    def relinked(self, relinker: Relinker) -> NDArray:
        return self.score(
            {
                at: relinker(self.cuts[at], parts, self.wholes[at])
                for at, parts in self.parts.items()
            }
        )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--model", default="de-parser")
    options.add_argument("--treebank", default=GSD_TEST)
    options.add_argument("--parser-archive", help="a biaffine_parser as the inner parser")
    options.add_argument("--segmenter", default="de-segmenter")
    options.add_argument("--plot", type=Path, default=Path("build/split_relink.png"))
    arguments = options.parse_args()
    archive = arguments.parser_archive
    parser = load_predictor(
        arguments.model,
        ParserPredictor,
        split="all",
        segmenter=arguments.segmenter,
        parser=archive and {"type": "biaffine_parser", "archive_file": archive},
    )
    frames = list(parser.frame_sentences(read_treebank(TreebankData(arguments.treebank))))
    gold_frames = [frame._replace(segments=gold_segments(frame)) for frame in frames]
    wholes = parser.parse_words([frame.forms for frame in frames])
    original = las(wholes, frames)
    trials = {"gold": Trial(parser, gold_frames, wholes), "RNNG": Trial(parser, frames, wholes)}
    nested = trials["gold"].is_nested | trials["RNNG"].is_nested

    def with_strategies(trial: Trial, **changes: str) -> NDArray:
        return trial.relinked(Relinker.from_params(Params(PAPER | changes)))[nested]

    rows = [
        [
            name,
            *(
                difference(with_strategies(t, **{kind: name}), with_strategies(t))
                for t in trials.values()
            ),
        ]
        for kind, name in ALTERNATIVES
    ]
    print_table(["instead of the paper's choice", "gold segments", "RNNG segments"], rows)

    subsets = {
        "all": numpy.ones_like(nested),
        "nested": nested,
        "selected": trials["RNNG"].is_selected,
    } | {name: numpy.isin(original[:, 1], sizes) for name, sizes in LENGTHS.items()}
    results = {
        f"relinked, {name}": trial.relinked(parser.relinker) for name, trial in trials.items()
    }
    rows = [["whole sentences", *(f"{f1(original[each]):.2f}" for each in subsets.values())]]
    rows += [
        [name, *(difference(r[s], original[s]) for s in subsets.values())]
        for name, r in results.items()
    ]
    print_table(["LAS", *(f"{name} ({each.sum()})" for name, each in subsets.items())], rows)

    depths = [min(depth(cut), 3) for cut in trials["gold"].cuts]
    bands = numpy.clip(10 * original[:, 0] // original[:, 1], 5, 9)[nested] * 10
    before = f1_by(bands, original[nested])
    after = {name: f1_by(bands, each[nested]) for name, each in results.items()}
    changes = {
        name: {band: each[band] - before[band] for band in each} for name, each in after.items()
    }
    by_depth = {name: f1_by(depths, each) for name, each in (results | {"whole": original}).items()}
    save_plots(
        arguments.plot,
        {
            ("depth (3: or more)", "LAS"): by_depth,
            ("LAS of the whole parse, in bands of 10", "change in LAS"): changes,
        },
    )


if __name__ == "__main__":
    main()
