"""Tables 1 to 5 of Wang et al. (2021) for a corpus, and five-fold cross-validation."""

import argparse
import json
import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.training.util import evaluate

from benchmarks.common import print_table
from my_library.configs import load_language
from my_library.nn.scores import match
from my_library.subevents.constraint_learning import TripleReader
from my_library.subevents.documents import RELATIONS
from my_library.subevents.eventseg import label_boundaries
from my_library.subevents.reader import EventReader, Example, read_examples

CONFIGS = Path(__file__).parent.parent / "training_config" / "subevents"
Metrics = dict[str, float]


class Study:
    """Trains the committed configs on parts of a corpus. Runs are kept in ``work``."""

    def __init__(self, corpus: str, segments: str | None, work: Path, overrides: dict) -> None:
        self.corpus, self.segments, self.work, self.overrides = corpus, segments, work, overrides
        self.last_model: Any = None

    def part(self, name: str) -> Any:
        return [{"path": f"{self.corpus}#{name}", "segments": self.segments}]

    def train(
        self, config: str, part: str, seed: int = 0, is_frozen: bool = False, **changes: Any
    ) -> Any:
        params = Params.from_file(CONFIGS / f"{config}.jsonnet").as_dict(quiet=True)
        params |= dict.fromkeys(["random_seed", "numpy_seed", "pytorch_seed"], seed + 1)
        params["train_data_path"] = self.part(part)
        if params.get("validation_data_path"):
            params["validation_data_path"] = self.part("dev")
        params["model"] |= changes
        if "word_encoder" in params["model"]:
            params["model"]["word_encoder"] |= self.overrides | (
                {"adapted_layers": 0} if is_frozen else {}
            )
        params["trainer"]["checkpointer"] = None
        # While the last model lives, the next one shares its encoder's outputs.
        self.last_model = train_model(Params(params), self.work / config, force=True)
        return self.last_model

    def constraints(self, config: str = "constraints") -> dict[str, Any]:
        archive = self.work / config / "model.tar.gz"
        return {"pretrained_file": str(archive), "use_segments": config == "constraints"}

    def score(self, model: Any, part: str, decoding: str = "hierarchy") -> Metrics:
        model.decoding = replace(model.decoding, method=decoding)
        return score(model, EventReader(load_language("en")).read(self.part(part)))


def score(model: Any, instances: Any) -> Metrics:
    loader = SimpleDataLoader(list(instances), 1, vocab=model.vocab)
    return {name: 100 * value for name, value in evaluate(model, loader).items()}


def spread(runs: list[Metrics], name: str) -> str:
    values = [run[name] for run in runs]
    return f"{numpy.mean(values):.1f} ± {numpy.std(values, ddof=1):.1f}"


def our_boundaries(example: Example) -> list[int]:
    """What our labeller gives for the example's own sentences."""
    document, layout, _ = example
    sentence_of = list(map(layout.sentence_of, document.events or []))
    return label_boundaries(document.subevent_links, sentence_of, len(layout.sentences))


def corpus_statistics(study: Study) -> None:
    counts: Counter[tuple[int, bool]] = Counter()
    examples = list(read_examples(study.part("0:100"), load_language("en")))
    golds = [each.gold for each in examples if each.gold]
    for relations, same_segment, _ in golds:
        pairs = numpy.triu_indices(len(relations), 1)
        counts.update(zip(relations[pairs].tolist(), same_segment[pairs].tolist(), strict=True))
    rows = ([name, counts[at, True], counts[at, False]] for at, name in enumerate(RELATIONS))
    print_table(["Table 1", "within a segment", "across"], rows)
    if study.segments:
        agreed = [
            match(our_boundaries(each), each.gold.boundaries) for each in examples if each.gold
        ]
        header = ["boundaries in both", "by our labeller", "in the given labels"]
        print_table(header, [numpy.sum(agreed, axis=0).tolist()])


def constraint_accuracy(study: Study) -> None:
    rows = []
    for config in ("membership_constraints", "constraints"):
        triples = TripleReader(config == "constraints", load_language("en")).read(
            study.part("0:100")
        )
        found = score(study.train(config, "train"), triples)
        rows.append([config, found["accuracy"], found["configuration_accuracy"]])
    print_table(["Table 5", "accuracy", "over all configurations"], rows)


def ablation(study: Study, num_seeds: int) -> None:
    """One scorer a run and no adapters, so that twenty runs take minutes."""
    variants: dict[str, dict[str, Any]] = {
        "single task": {"constraints": None, "segment_weight": 0},
        "joint": {"constraints": None},
        "+ membership constraints": {"constraints": study.constraints("membership_constraints")},
        "+ membership and EventSeg": {"constraints": study.constraints()},
    }
    rows = []
    for name, changes in variants.items():
        pairwise, decoded = [], []
        for seed in range(num_seeds):
            model = study.train(
                "en_subevents", "train", seed, is_frozen=True, num_scorers=1, **changes
            )
            pairwise.append(study.score(model, "test", "pairwise"))
            decoded.append(study.score(model, "test"))
        columns = ("precision", "recall", "f1", "violation_rate")
        rows.append([name, *(spread(pairwise, each) for each in columns), spread(decoded, "f1")])
    print_table(["Table 3", "P", "R", "F1", "violated chains", "F1 as a hierarchy"], rows)


def main_results(study: Study) -> None:
    model = study.train("en_subevents", "train", constraints=study.constraints())
    results = {each: study.score(model, "test", each) for each in ("pairwise", "hierarchy")}
    columns = ("parent_child_f1", "child_parent_f1", "f1", "f1_40")
    rows = [[name, *map(found.get, columns)] for name, found in results.items()]
    print_table(["Table 2", "parent-child", "child-parent", "F1", "F1, 40% of NoRel"], rows)
    results["cross-segment BERT"] = study.score(study.train("cross_segment", "train"), "test")
    study.last_model = model
    rows = [[name, each["segment_f1"], each["segment_end_f1"]] for name, each in results.items()]
    print_table(["Table 4", "boundary F1", "with each document's end"], rows)


def cross_validate(study: Study) -> None:
    runs = []
    for start in range(0, 100, 20):
        rest = "+".join(f"{a}:{b}" for a, b in ((0, start), (start + 20, 100)) if a < b)
        model = study.train("en_subevents", rest, constraints=study.constraints())
        runs.append(study.score(model, f"{start}:{start + 20}"))
    print_table(
        ["five folds", "F1", "F1, 40% of NoRel"],
        [["mean", spread(runs, "f1"), spread(runs, "f1_40")]],
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument(
        "corpus", nargs="?", default="corpus:hieve/xml", help="a folder, split 60/20/20"
    )
    options.add_argument("--segments", help="a file of EventSeg labels, in place of our own")
    options.add_argument("--seeds", type=int, default=5)
    options.add_argument("--encoder", type=json.loads, default={}, help="JSON: settings to change")
    arguments = options.parse_args()
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as work:
        study = Study(arguments.corpus, arguments.segments, Path(work), arguments.encoder)
        corpus_statistics(study)
        constraint_accuracy(study)
        main_results(study)
        cross_validate(study)
        ablation(study, arguments.seeds)


if __name__ == "__main__":
    main()
