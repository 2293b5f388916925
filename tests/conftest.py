import os
import string

import pytest
from hypothesis import settings

import my_library
from tests.support import ROOT, allennlp

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def tiny_encoder(tmp_path_factory):
    """A random two-layer BERT that spells words letter by letter."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    letters = string.ascii_letters + string.digits + "äöüßé"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *".,?!-"]
    pieces += [f"##{letter}" for letter in letters]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
    )
    BertModel(config).save_pretrained(folder)
    os.environ["TINY_ENCODER"] = str(folder)
    os.chdir(ROOT)
    return str(folder)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """Maps a fixture config's name to its archive, made once by the real ``allennlp train``."""

    def train(name):
        folder = tmp_path_factory.getbasetemp() / name
        if not folder.exists():
            config = f"fixtures/configs/{name}.jsonnet"
            allennlp("train", config, "-s", folder, "--include-package", "my_library")
        return folder / "model.tar.gz"

    return train


@pytest.fixture(scope="session")
def rules():
    return my_library.load("rules")


@pytest.fixture(scope="session")
def segmenter():
    return my_library.load("de-segmenter")


@pytest.fixture(scope="session")
def parser(trained):
    return my_library.load(trained("parser"), segmenter="rules")


@pytest.fixture(scope="session")
def subevents(trained):
    return my_library.load(trained("subevents"))


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs ``allennlp`` in this process, which is quicker. Gives the status, stdout, stderr."""
    from allennlp.__main__ import run

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["allennlp", *map(str, arguments)])
        monkeypatch.setattr("allennlp.common.util.install_sigterm_handler", lambda: None)
        status, message = 0, ""
        try:
            run()
        except SystemExit as exit:
            status, message = (
                (1, f"{exit.code}\n") if isinstance(exit.code, str) else (exit.code, "")
            )
        captured = capsys.readouterr()
        return status, captured.out, captured.err + message

    return call


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
