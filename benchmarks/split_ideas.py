"""Ways to make segments help a parser, on the development sentences that have some."""

import argparse
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

from benchmarks.common import difference, f1, print_table
from benchmarks.part_training import train_on_parts
from benchmarks.split_relink import Trial, las, read_frames
from my_library.nn.fields import RecordField
from my_library.nn.predictor import load_predictor
from my_library.parsing.frames import Frame
from my_library.parsing.predictor import ParserPredictor
from my_library.parsing.split import Split, split
from my_library.text.tokens import is_punctuation


def count_crossings(frame: Frame) -> NDArray:
    """How many segments each arc enters or leaves. A segment that is a subtree has one such arc."""
    size = len(frame.forms)
    positions, crossings = numpy.arange(-1, size), numpy.zeros((size, size + 1))
    for start, end in frame.segments:
        inside = (start <= positions) & (positions < end)
        crossings += inside[1:, None] != inside
    # Punctuation attaches freely, and a word cannot leave its segment by hanging from it.
    marks = numpy.flatnonzero([is_punctuation(form) for form in frame.forms])
    crossings[:, marks + 1] = len(frame.segments)
    crossings[marks] = 0
    return crossings


def part_costs(model: Any, frame: Frame, cut: Split) -> NDArray:
    """Each arc's cost under the parts' parses. One that leaves a part is its root arc."""
    costs = numpy.zeros((len(frame.forms), len(frame.forms) + 1))
    with torch.inference_mode():
        scores = model.head_log_probabilities(
            [[frame.forms[at] for at in p.words] for p in cut.parts]
        )
    for part, padded in zip(cut.parts, scores.numpy(), strict=True):
        words, size = numpy.array(part.words), len(part.words)
        costs[words] = -padded[:size, :1]
        costs[words[:, None], words + 1] = -padded[:size, 1 : size + 1]
    return costs


def with_costs(
    parser: ParserPredictor, frames: list[Frame], costs: list[NDArray], weight: float
) -> NDArray:
    instances = [parser._dataset_reader.text_to_instance(frame.forms) for frame in frames]
    for instance, each in zip(instances, costs, strict=True):
        instance.add_field("head_costs", RecordField(weight * each))
    return las(parser._run_model(instances, "analyses"), frames)


def with_selector(trial: Trial, original: NDArray, relinked: NDArray) -> NDArray:
    """Relink where a regression on the sentence's shape, cross-validated, expects a gain."""
    features = [
        [numpy.log(len(frame.forms)), len(cut.parts), len(cut.commas), selected]
        + [len(cut.parts[0].words) / len(frame.forms), cut.parts[0].words[0] == 0]
        for frame, cut, selected in zip(trial.frames, trial.cuts, trial.is_selected, strict=True)
    ]
    gains = cross_val_predict(Ridge(), numpy.array(features), relinked[:, 0] - original[:, 0], cv=5)
    return numpy.where(gains[:, None] > 0, relinked, original)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--model", default="de-parser-fast")
    options.add_argument("--treebank", default="corpus:ud-german-gsd/de_gsd-ud-dev.conllu")
    options.add_argument("--parts-from", help="a treebank, to try training on its parts too")
    arguments = options.parse_args()
    parser = load_predictor(arguments.model, ParserPredictor, split="all", segmenter="de-segmenter")
    frames = [
        f
        for f in read_frames(parser, arguments.treebank)
        if len(split(f.forms, f.segments).parts) > 1
    ]
    trial = Trial(parser, frames, parser.parse_words([frame.forms for frame in frames]))
    original, relinked = trial.score({}), trial.relinked(parser.relinker)
    crossings = list(map(count_crossings, frames))
    parts = [part_costs(parser._model, *each) for each in zip(frames, trial.cuts, strict=True)]
    results = {
        "relink all": relinked,
        "relink by a learned selector": with_selector(trial, original, relinked),
    }
    if arguments.parts_from:
        tuned = Trial(train_on_parts(parser, arguments.parts_from), frames, trial.wholes)
        results["relink all, trained on parts"] = tuned.relinked(parser.relinker)
    results |= {f"crossing cost {w}": with_costs(parser, frames, crossings, w) for w in (1, 3, 100)}
    results |= {
        f"parts' scores, weight {w}": with_costs(parser, frames, parts, w) for w in (0.3, 1)
    }
    rows = [[name, difference(each, original)] for name, each in results.items()]
    print_table(
        [f"{len(frames)} sentences", "LAS"], [["whole sentences", f"{f1(original):.2f}"], *rows]
    )


if __name__ == "__main__":
    main()
