"""An encoder with missing files is completed or refused, and never used as it is."""

import shutil
from pathlib import Path

import pytest
import safetensors.torch
from allennlp.common import cached_transformers
from allennlp.common.checks import ConfigurationError
from allennlp.common.confinement import confined

from my_library import InputError
from my_library.nn.hub import load_transformer

COMMIT = 40 * "a"


@pytest.fixture
def snapshot(tiny_encoder, tmp_path, monkeypatch):
    """The folder of tiny/encoder in an offline Hugging Face cache, with the weights alone."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    folder = tmp_path / "models--tiny--encoder" / "snapshots" / COMMIT
    return shutil.copytree(tiny_encoder, folder, ignore=shutil.ignore_patterns("tok*", "vocab*"))


def test_missing_tokenizer_files_are_refused(snapshot):
    for name in (str(snapshot), "tiny/encoder"):
        with pytest.raises(InputError, match="tokenizer files of .* are missing"):
            load_transformer(name, COMMIT, None)
        with pytest.raises(ConfigurationError, match="tokenizer files of .* are missing"):
            cached_transformers.get_tokenizer(name, revision=COMMIT)


def test_a_vocabulary_without_its_settings_is_refused(snapshot, tiny_encoder):
    shutil.copy(Path(tiny_encoder, "tokenizer.json"), snapshot)
    with pytest.raises(InputError, match="are missing"):
        load_transformer("tiny/encoder", COMMIT, None)


def test_missing_tokenizer_files_are_fetched_once(snapshot, tiny_encoder, monkeypatch, caplog):
    download = cached_transformers.hf_hub_download

    def fetch(*arguments, local_files_only, **options):
        if not local_files_only:
            shutil.copytree(tiny_encoder, snapshot, dirs_exist_ok=True)
        return download(*arguments, local_files_only=True, **options)

    monkeypatch.setattr(cached_transformers, "hf_hub_download", fetch)
    for _ in range(2):
        with confined("an archive"):
            tokenizer, _ = load_transformer("tiny/encoder", COMMIT, None)
        assert tokenizer.tokenize("Der") == ["D", "##e", "##r"]
    assert caplog.text.count("Downloading") == 1


def test_missing_weights_are_not_made_up(tiny_encoder, tmp_path):
    path = shutil.copytree(tiny_encoder, tmp_path / "encoder") / "model.safetensors"
    state = safetensors.torch.load(path.read_bytes())
    safetensors.torch.save_file({k: v for k, v in state.items() if "layer.1" not in k}, path)
    with pytest.raises(InputError, match="lacks weights"):
        load_transformer(str(path.parent), None, None)
