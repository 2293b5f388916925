"""Someone else's archive is data. Each guard is shown with a harmless archive made for it."""

import io
import json
import os
import sys
import tarfile

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models.archival import load_archive

from my_library.nn.model import FORMAT_VERSION
from tests.patches.archives import RULES, config, members, weights
from tests.support import STORY


def test_nothing_is_written_outside_its_folder(altered, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(ConfigurationError, match="outside the destination"):
        load_archive(altered({"../escaped": b""}))
    assert [path.name for path in tmp_path.iterdir()] == ["model.tar.gz"]


def test_links_are_refused(altered):
    link = tarfile.TarInfo("vocabulary/tokens.txt")
    link.type, link.linkname = tarfile.SYMTYPE, "../config.json"
    with pytest.raises(ConfigurationError, match="not a plain file"):
        load_archive(altered({}, link=link))


@pytest.mark.parametrize(
    "expression", ["std.extVar('PATH')", f"importstr '{STORY}'"], ids=["variable", "file"]
)
def test_the_config_is_not_jsonnet(altered, expression):
    with pytest.raises(ConfigurationError, match="cannot use its config.json"):
        load_archive(
            altered({"config.json": RULES["config.json"] + f" + {{a: {expression}}}".encode()})
        )


@pytest.mark.parametrize("name", ["this.Model", "subprocess.Popen"])
def test_a_dotted_type_imports_and_calls_nothing(altered, name):
    with pytest.raises(ConfigurationError, match="is not a Model in an imported module"):
        load_archive(altered(config(model={"type": name})))
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    "model",
    [
        {"type": "from_archive", "archive_file": "other.tar.gz"},
        {"type": "rnng", "word_encoder": {"_pretrained": {"module_path": "x"}}},
        {"type": "x", "embedders": [{"transformer_kwargs": {"trust_remote_code": True}}]},
        {"type": "x", "elmo": {"options_file": "options.json"}},
        {"type": "x", "encoders": [{"pretrained_file": "vectors.txt"}]},
    ],
)
def test_settings_that_open_or_run_something_are_refused(altered, model):
    with pytest.raises(ConfigurationError, match="it sets"):
        load_archive(altered(config(model=model)))


def test_weights_are_tensors_only(altered, tmp_path, monkeypatch):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")
    with pytest.raises(ConfigurationError, match="holds more than tensors"):
        load_archive(altered(weights({"x": MakesFolder()})))
    assert not (tmp_path / "ran").exists()


def test_a_parser_archive_cannot_name_a_local_segmenter(altered, trained):
    base = members(trained("parser"))
    model = json.loads(base["config.json"])["model"] | {"segmenter": str(trained("rnng"))}
    with pytest.raises(ConfigurationError, match="own_segmenter"):
        load_archive(altered(config(base, model=model), base))


def test_an_archived_max_instances_cuts_no_data(altered):
    path = altered(
        config(dataset_reader={"type": "segments", "clause_rules": "de", "max_instances": 1})
    )
    assert len(list(load_archive(path).validation_dataset_reader.read(STORY))) == 6
    asked = load_archive(path, overrides={"dataset_reader.max_instances": 2})
    assert len(list(asked.validation_dataset_reader.read(STORY))) == 2


def test_a_newer_format_is_named(altered):
    state = torch.load(io.BytesIO(RULES["weights.th"]))
    assert state["format_version"] == FORMAT_VERSION
    with pytest.raises(ConfigurationError, match="upgrade my_library"):
        load_archive(altered(weights(state | {"format_version": torch.tensor(FORMAT_VERSION + 1)})))


@pytest.mark.parametrize(
    "files",
    [
        weights({"other": torch.zeros(1)}),
        {"weights.th": RULES["weights.th"][:-30]},
        {"weights.th": b""},
    ],
    ids=["foreign", "cut", "empty"],
)
def test_unusable_weights_get_one_line(altered, command, files):
    status, _, err = command("segment", STORY, "--model", altered(files))
    assert (status, err.count("\n")) == (1, 1) and "cannot load its weights" in err
