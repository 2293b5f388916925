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
from my_library.parsing.frames import Frame, with_segments
from my_library.parsing.metrics import count_right
from my_library.parsing.predictor import ParserPredictor
from my_library.parsing.relink import Relinker
from my_library.parsing.split import paper_selects, split
from my_library.segmentation.spans import Paragraph, depth
from my_library.segmentation.ud_teacher import read_paragraph
from my_library.text.conllu import read_conllu
from my_library.text.corpora import resolve

PAPER = {
    "roots": "SubRootsLikeOrgParseIfPossible",
    "commas": "AllCommaToMainRoot",
    "pronouns": "RelPronLikeOrgParse",
}
ALTERNATIVES = [
    ("roots", "SubRootToUpperRoot"),
    ("commas", "AllCommaLikeOrgParse"),
    ("commas", "CommaToItsClause"),
    ("pronouns", "ChangeNothing"),
]


def read_frames(parser: ParserPredictor, treebank: str) -> list[Frame]:
    source = resolve(treebank, [".conllu"])
    sentences = [each for file in source.files for each in read_conllu(file, check_trees=True)]
    return list(parser.frame_sentences(source.select(sentences)))


def gold_tree(frame: Frame, parser: ParserPredictor) -> Paragraph:
    return read_paragraph([frame.sentence], parser._dataset_reader.language)[1]


def las(parses: list[list[Analysis]], frames: list[Frame]) -> NDArray:
    pairs = zip(parses, frames, strict=True)
    return numpy.array(
        [(count_right(p, f.sentence.words)["las"], len(p), len(p)) for p, f in pairs]
    )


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
    options.add_argument("--plot", type=Path, default=Path("build/split_relink.png"))
    arguments = options.parse_args()
    parser = load_predictor(arguments.model, ParserPredictor, split="all", segmenter="de-segmenter")
    frames = read_frames(parser, arguments.treebank)
    gold_trees = [gold_tree(frame, parser) for frame in frames]
    gold_frames = [
        with_segments(a, b.tokens, b.sentences) for a, b in zip(frames, gold_trees, strict=True)
    ]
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
    }
    results = {
        f"relinked, {name}": trial.relinked(parser.relinker) for name, trial in trials.items()
    }
    rows = [["whole sentences", *(f"{f1(original[each]):.2f}" for each in subsets.values())]]
    rows += [
        [name, *(difference(r[s], original[s]) for s in subsets.values())]
        for name, r in results.items()
    ]
    print_table(["LAS", *(f"{name} ({each.sum()})" for name, each in subsets.items())], rows)

    depths = [min(max(map(depth, tree.sentences)), 3) for tree in gold_trees]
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
