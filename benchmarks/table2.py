"""Hildebrand et al.'s Table 2, and their Figures 1 to 3: errors by depth and by segments.

Give the output folders of the table2 configs, whose names label the rows.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

from benchmarks.common import UNSEEN_WORKS, f1, f1_by, print_table, save_plots
from benchmarks.segmenters import read_gold, segment
from my_library.nn.predictor import load_predictor
from my_library.nn.scores import match
from my_library.segmentation.metrics import brackets, clauses
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.segmentation.spans import SEG, Paragraph, depth, walk


def by_sentence(gold: list[Paragraph], found: list[Paragraph]) -> list[tuple[int, int, int]]:
    """Bracket counts for each gold sentence, which is given the found brackets that start in it."""
    counts = []
    for (tokens, sentences, *_), ours in zip(gold, found, strict=True):
        candidates = brackets(ours.tokens, ours.sentences)
        for each in sentences:
            own = [b for b in candidates if each.start <= b[1] < each.end + (each is sentences[-1])]
            counts.append(match(own, brackets(tokens, [each])))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--plot", type=Path, default=Path("build/segmentation_errors.png"))
    arguments = parser.parse_args()
    rows, curves = [], {}
    for folder in arguments.folders:
        config, metrics = (
            json.loads((folder / f"{n}.json").read_text()) for n in ("config", "metrics")
        )
        model = load_predictor(folder / "model.tar.gz", SegmenterPredictor)
        gold, unseen = (read_gold(model, data) for data in (config["test_data_path"], UNSEEN_WORKS))
        started = time.perf_counter()
        found = segment(model, gold)
        seconds = time.perf_counter() - started
        counts = curves[folder.name] = by_sentence(gold, found)
        clause_counts = [
            match(*(list(clauses(each.tokens, each.sentences)) for each in pair))
            for pair in zip(found, gold, strict=True)
        ]
        scores = f1(counts), f1(by_sentence(unseen, segment(model, unseen))), f1(clause_counts)
        training = metrics["training_duration"].partition(".")[0]
        rows.append([folder.name, *scores, training, f"{1000 * seconds / len(counts):.2f}"])
    print_table(
        ["model", "F1", "F1, unseen works", "F1, clauses alone", "training", "ms a sentence"], rows
    )

    sentences = [sentence for paragraph in gold for sentence in paragraph.sentences]
    depths = [min(depth(each), 5) for each in sentences]
    sizes = [min(sum(span.label == SEG for span in walk([each])), 8) for each in sentences]
    panels: dict = {
        (title, "bracket F1"): {name: f1_by(keys, counts) for name, counts in curves.items()}
        for title, keys in (("depth (5: or more)", depths), ("segments (8: or more)", sizes))
    }
    panels["depth (5: or more)", "test sentences"] = {"": dict(sorted(Counter(depths).items()))}
    save_plots(arguments.plot, panels)


if __name__ == "__main__":
    main()
