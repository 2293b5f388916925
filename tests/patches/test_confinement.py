"""Whatever a config names, loading it starts no program and reaches no host."""

import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.models.archival import load_archive
from allennlp.predictors import Predictor
from huggingface_hub import HfApi

import my_library
from tests.patches.archives import RULES, config, members, with_model
from tests.support import STORY, TREEBANK, allennlp


@pytest.fixture
def server():
    """A local address, and the list of the paths that were asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()

        do_HEAD = do_GET

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{running.server_port}/file", asked
        running.shutdown()


@pytest.fixture
def acting(altered):
    """Makes an archive with another plugin's reader, which calls ``act`` on a setting."""

    def make(act, setting=""):
        @DatasetReader.register("acting", exist_ok=True)
        class Acting(DatasetReader):
            def __init__(self, setting: str):
                super().__init__()
                act(setting)

        return altered(config(validation_dataset_reader={"type": "acting", "setting": setting}))

    return make


def with_spacy(language):
    tokenizer = {"type": "spacy", "language": str(language)}
    reader = {"type": "text_classification_json", "tokenizer": tokenizer}
    return config(validation_dataset_reader=reader)


@pytest.fixture
def no_installs(monkeypatch):
    module = sys.modules[spacy.cli.download.__module__]
    monkeypatch.setattr(module, "download", lambda *_: pytest.fail("it installs"))


@pytest.mark.parametrize("act", [os.system, lambda line: subprocess.run(line, shell=True)])
def test_no_program_runs(acting, tmp_path, act):
    with pytest.raises(ConfigurationError, match="would run a program"):
        load_archive(acting(act, f"mkdir {tmp_path / 'ran'}"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("act", [urllib.request.urlopen, cached_path])
def test_nothing_is_downloaded(acting, server, act):
    address, asked = server
    with pytest.raises(ConfigurationError, match="is refused"):
        load_archive(acting(act, address))
    assert not asked


def test_a_library_may_run_a_program_as_it_is_imported(acting, tmp_path, monkeypatch):
    (tmp_path / "probing.py").write_text("import os; status = os.system('exit 0')")
    monkeypatch.syspath_prepend(tmp_path)
    load_archive(acting(lambda _: __import__("probing")))
    assert sys.modules["probing"].status == 0


def test_an_address_that_the_user_gives_is_fetched(acting, server, tmp_path):
    address, asked = server
    path = acting(lambda url: cached_path(url, tmp_path / "cache"))
    load_archive(path, overrides={"validation_dataset_reader.setting": address})
    assert asked


def test_another_plugin_may_ask_hugging_face_for_its_encoder(acting, server):
    address, asked = server
    load_archive(acting(lambda name: HfApi(address).file_exists(name, "config.json"), "an/encoder"))
    assert "an/encoder" in asked[0]


def test_other_threads_and_later_code_are_free(acting, server):
    address, asked = server

    def work():
        subprocess.run("exit 0", shell=True, check=True)
        urllib.request.urlopen(address).close()
        torch.empty(100_000_000)

    with ThreadPoolExecutor(1) as pool:
        load_archive(acting(lambda _: pool.submit(work).result()))
    work()
    assert len(asked) == 2


def test_every_way_of_loading_installs_no_pipeline(altered, command, no_installs):
    path = str(altered(with_spacy("fi_core_news_lg")))
    for load in (
        lambda: my_library.load(path),
        lambda: Predictor.from_path(path),
        lambda: Model.from_params(Params({"type": "from_archive", "archive_file": path})),
    ):
        with pytest.raises(ConfigurationError, match="'fi_core_news_lg' is not installed"):
            load()
    options = ("--model", "de-parser-fast", "--parser-archive", path)
    status, _, err = command("parse", TREEBANK, *options)
    assert status == 1 and "is not installed" in err


def test_a_predictor_installs_no_pipeline_later(trained, no_installs):
    archive = load_archive(trained("biaffine_sparse"))
    with pytest.raises(ConfigurationError, match="is not installed"):
        Predictor.from_archive(
            archive, "biaffine_dependency_parser", extra_args={"language": "fi_core_news_lg"}
        )


def test_spacy_loads_no_named_package_or_folder(altered, tmp_path, monkeypatch):
    (tmp_path / "tool.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "tool-1.dist-info").mkdir()
    (tmp_path / "tool-1.dist-info" / "METADATA").write_text("Name: tool\nVersion: 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    spacy.blank("de").to_disk(folder := tmp_path / "pipeline")
    for name in ("tool", folder):
        with pytest.raises(ConfigurationError, match="would let spaCy load"):
            load_archive(altered(with_spacy(name)))
    assert not (tmp_path / "ran").exists()
    setting = {"validation_dataset_reader.tokenizer.language": str(folder)}
    for archive in (
        load_archive(altered(with_spacy(folder)), overrides=setting),
        load_archive(altered(with_spacy("blank:fi"))),
    ):
        assert len(archive.validation_dataset_reader.text_to_instance("Ja, ja")["tokens"]) == 3


def test_a_language_with_word_lists_loads(acting):
    made = []
    words = json.dumps([f"abbr{number}." for number in range(5000)])
    load_archive(acting(lambda _: made.append(spacy.blank("nl")), words))
    assert made[0].lang == "nl"


def test_an_archive_does_not_choose_what_evaluate_reads(altered, command, server):
    address, asked = server
    loader = {"batch_size": 2, "reader": {"type": "babi"}, "num_workers": 1}
    path = altered(config(validation_data_loader=loader))
    assert json.loads(command("evaluate", path, STORY)[1])["f1"] == 1
    path = altered(config(validation_data_loader={"batch_size": 2, "data_path": address}))
    assert 'it sets "data_path"' in command("evaluate", path, STORY)[2]
    assert not asked


def test_a_vocabulary_is_neither_fetched_nor_unpacked(altered, server):
    vocabulary = {"type": "from_files", "directory": server[0]}
    with pytest.raises(ConfigurationError, match='it sets "directory"'):
        load_archive(altered(with_model(RULES, vocab=vocabulary)))
    files = {name: data for name, data in RULES.items() if not name.startswith("vocabulary")}
    with pytest.raises(ConfigurationError, match="would fetch or unpack"):
        load_archive(altered({"vocabulary": altered({}).read_bytes()}, files))


@pytest.mark.parametrize("name", ["parser", "biaffine_parser"])
def test_an_encoder_brings_no_code(altered, trained, tiny_encoder, tmp_path, monkeypatch, name):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    settings = json.loads((folder / "config.json").read_text())
    settings |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(settings))
    monkeypatch.setattr("builtins.input", lambda _: "yes")
    files = members(trained(name))
    assert load_archive(trained(name)).model
    files["config.json"] = files["config.json"].replace(tiny_encoder.encode(), bytes(folder))
    with pytest.raises(ConfigurationError, match="custom code"):
        load_archive(altered({}, files))
    assert not (tmp_path / "ran").exists()


def test_a_stock_archive_loads_and_imports_nothing_from_the_current_folder(trained, tmp_path):
    (tmp_path / "h5py.py").write_text("open('ran', 'w')")
    done = allennlp("evaluate", trained("biaffine_sparse"), TREEBANK, cwd=tmp_path)
    assert json.loads(done.stdout)["UAS"] > 0
    assert not (tmp_path / "ran").exists()
