"""Every committed config builds its reader and model, with the tiny encoder standing in."""

import json

import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.models.archival import NAMED_ARCHIVES, extracted_archive
from allennlp.training.optimizers import Optimizer

from my_library.configs import FOLDER
from tests.support import ROOT

CONFIGS = sorted(FOLDER.glob("*/*.jsonnet"))


def shrink(value, encoder):
    if isinstance(value, list):
        return [shrink(each, encoder) for each in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") == "transformer":
        adapters = {"adapted_layers": min(value.get("adapted_layers", 0), 1)}
        return value | {"model_name": encoder, "layers": [2], "revision": None} | adapters
    return {key: shrink(each, encoder) for key, each in value.items() if key != "pretrained_file"}


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_config_builds(path, tiny_encoder):
    config = Params(shrink(Params.from_file(path).as_dict(quiet=True), tiny_encoder))
    assert isinstance(DatasetReader.from_params(config["dataset_reader"]), DatasetReader)
    model = Model.from_params(config["model"], vocab=Vocabulary())
    if "optimizer" in config["trainer"]:
        optimizer = Optimizer.from_params(
            config["trainer"]["optimizer"], model_parameters=list(model.named_parameters())
        )
        assert all(group["params"] for group in optimizer.param_groups)


@pytest.mark.parametrize("name", NAMED_ARCHIVES)
def test_a_bundled_model_comes_from_its_config(name):
    (path,) = [each for each in CONFIGS if each.stem == name.replace("-", "_")]
    committed = Params.from_file(path).as_dict(quiet=True)
    with extracted_archive(NAMED_ARCHIVES[name]) as folder:
        archived = json.loads((ROOT / folder / "config.json").read_text())
    for key in ("model", "dataset_reader", "train_data_path", "data_loader"):
        assert archived[key] == committed[key]
    assert NAMED_ARCHIVES[name].stat().st_size < 20_000_000


def test_a_template_is_imported_from_any_folder(tmp_path):
    name = "my_library/training_config/parsing/tagger_parser.libsonnet"
    (path := tmp_path / "mine.jsonnet").write_text(
        f"(import '{name}') + {{ train: 'a', dev: 'b', encoder: {{}} }}"
    )
    assert Params.from_file(path)["train_data_path"] == "a"
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text("{ origin: 'clone' }")
    assert Params.from_file(path)["origin"] == "clone"


@pytest.mark.parametrize(
    "code, overrides, cause",
    [
        ("import 'my_library/training_config/segmentation/rnng.libsonnet'", "", 'set "train"'),
        ("import 'my_library/training_config/none.libsonnet'", "", "no such file"),
        ("{ a: }", "", "bad.jsonnet:1:6"),
        ("{}", "{ a: b }", "overrides"),
    ],
)
def test_a_jsonnet_error_is_one_line(command, tmp_path, code, overrides, cause):
    (path := tmp_path / "bad.jsonnet").write_text(code)
    status, _, err = command("train", path, "-s", tmp_path / "out", "-o", overrides)
    assert (status, err.count("\n")) == (1, 1) and cause in err
