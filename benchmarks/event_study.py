"""Train variants of the committed subevent configs, and score them."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.training.util import evaluate

from my_library.configs import load_language
from my_library.subevents.reader import EventReader

Metrics = dict[str, float]


def train(config: str, folder: Path, seed: int = 0, model: str = "{}", **fields: Any) -> Any:
    """``fields`` replace the config's hidden ones. ``model`` is Jsonnet to add to its model."""
    fields |= dict.fromkeys(["random_seed", "numpy_seed", "pytorch_seed"], seed + 1)
    folder.parent.mkdir(parents=True, exist_ok=True)
    (path := folder.with_suffix(".jsonnet")).write_text(
        f"(import 'my_library/training_config/subevents/{config}.jsonnet') + {json.dumps(fields)}"
        f" + {{ model+: {model}, trainer+: {{ checkpointer: null }} }}"
    )
    return train_model(Params.from_file(path), folder, force=True)


def score(model: Any, data_path: Any, **decoding: Any) -> Metrics:
    """In percent, with some options of the decoding changed."""
    own = model.decoding
    model.decoding = replace(own, **decoding)
    metrics = score_instances(model, EventReader(load_language("en")).read(data_path))
    model.decoding = own
    return metrics


def score_instances(model: Any, instances: Any) -> Metrics:
    loader = SimpleDataLoader(list(instances), 1, vocab=model.vocab)
    return {name: 100 * value for name, value in evaluate(model, loader).items()}


def spread(runs: list[Metrics], name: str) -> str:
    values = [run[name] for run in runs]
    return f"{numpy.mean(values):.1f} ± {numpy.std(values, ddof=1):.1f}"
