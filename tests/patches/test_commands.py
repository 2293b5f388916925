"""What the patches change in AllenNLP's start-up and commands."""

import json
import sys
from importlib.resources import files

import pytest
import torch
from allennlp.common import Params
from allennlp.common.plugins import import_builtin_components
from allennlp.data import TokenIndexer, Tokenizer, Vocabulary
from allennlp.models import Model
from allennlp.predictors import Predictor
from allennlp.training.learning_rate_schedulers import LearningRateScheduler

from tests.support import STORY, allennlp, json_lines, run


def test_all_that_is_shipped_imports_and_carries_its_licence():
    import_builtin_components()
    assert {"biaffine_parser", "constituency_parser", "rnng"} <= set(Model.list_available())
    assert "Apache License" in (files("allennlp") / "LICENSE").read_text()
    assert "changed as follows" in (files("allennlp") / "NOTICE").read_text()


def test_slow_libraries_are_not_imported_at_the_start():
    slow = "{'spacy', 'transformers', 'nltk', 'sklearn', 'scipy', 'matplotlib', 'flask'}"
    script = (
        "import sys; from allennlp.common.util import import_module_and_submodules as load;"
        f"load('my_library'); print({slow} & set(sys.modules))"
    )
    assert run(sys.executable, "-c", script).stdout == "set()\n"


def test_lazily_imported_parts_work(tiny_encoder):
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1)
    LearningRateScheduler.from_params(
        Params({"type": "constant_with_warmup", "num_warmup_steps": 2}), optimizer=optimizer
    ).step()
    assert optimizer.param_groups[0]["lr"] == 0.5
    tokenizer = Tokenizer.by_name("pretrained_transformer")(tiny_encoder)
    indexer = TokenIndexer.by_name("pretrained_transformer")(tiny_encoder, max_length=4)
    indexed = indexer.tokens_to_indices(tokenizer.tokenize("a b c"), Vocabulary())
    assert (
        tokenizer.tokenizer.convert_ids_to_tokens(indexed["token_ids"])
        == "[CLS] a b [SEP] [CLS] c [SEP]".split()
    )


def test_a_plugins_file_in_the_current_folder_runs_nothing(tmp_path):
    (tmp_path / ".allennlp_plugins").write_text("local_code")
    (tmp_path / "local_code.py").write_text("open('ran', 'w')")
    assert "stylometry" in allennlp("--help", cwd=tmp_path).stdout
    assert not (tmp_path / "ran").exists()


def test_predict_writes_utf_8_whole_or_not_at_all(command, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text('{"text": "Grüße"}\r\n\r\n', encoding="utf-16")
    assert command("predict", "rules", source, "--output-file", output, "--silent") == (0, "", "")
    assert (
        "Grüße" in (earlier := output.read_text(encoding="utf-8")) and len(json_lines(earlier)) == 1
    )
    source.write_text('{"text": "a"}\n{"sentence": "b"}\n')
    status, _, err = command("predict", "rules", source, "--output-file", output, "--batch-size", 1)
    assert (status, output.read_text()) == (1, earlier)
    assert err == f'allennlp: {source}:2: expected a JSON object with a string under "text"\n'
    assert command("predict", "rules", source, "--output-file", source)[0] == 1
    assert command("predict", "rules", source, "--silent")[0] == 1


def test_predict_drops_no_input_silently(command, tmp_path, monkeypatch):
    monkeypatch.setattr(Predictor.by_name("segmenter"), "predict_batch_json", lambda *_: [{}])
    (source := tmp_path / "in.jsonl").write_text('{"text": "a"}\n' * 2)
    with pytest.raises(ValueError, match="shorter"):
        command("predict", "rules", source)


def test_evaluate_prints_the_metrics_of_every_file(command, tmp_path):
    metrics = json.loads(command("evaluate", "rules", f"{STORY}#train,{STORY}#test")[1])
    assert (metrics["story_f1"], metrics["story_1_f1"]) == (1, 1)
    (tmp_path / "empty.txt").touch()
    (output := tmp_path / "earlier.json").write_text("earlier")
    options = ("--output-file", output, "--predictions-output-file", output)
    assert "nothing to score" in command("evaluate", "rules", tmp_path, *options)[2]
    assert output.read_text() == "earlier"
    command("evaluate", "rules", STORY, "--output-file", output)
    assert json.loads(output.read_text())["f1"] == 1


def test_the_best_epoch_is_not_chosen_by_a_missing_loss(tmp_path):
    overrides = '{"trainer.validation_metric": "-loss"}'
    done = allennlp(
        "train", "fixtures/configs/rnng.jsonnet", "-s", tmp_path, "-o", overrides, check=False
    )
    assert done.returncode == 1 and 'set "validation_metric"' in done.stderr
