"""What all our predictors share, as AllenNLP's users call it."""

import json

import pytest
import torch
from allennlp.predictors import Predictor

import my_library
from my_library import InputError
from my_library.segmentation.predictor import SegmenterPredictor
from tests.support import FIXTURES, STORY, json_lines


@pytest.fixture
def lines(tmp_path):
    def write(*texts):
        path = tmp_path / "in.jsonl"
        path.write_text("\n\n".join(json.dumps({"text": text}) for text in texts))
        return path

    return write


def test_predict_takes_a_text(rules):
    result = Predictor.from_path("rules").predict("Es taut. Wir gehen.")
    assert result == rules.predict_json({"text": "Es taut. Wir gehen."})
    assert len(result["sentences"]) == 2


@pytest.mark.parametrize(
    "line, cause",
    [
        ('{"sentence": "a"}', 'a string under "text"'),
        ('["a"]', 'a string under "text"'),
        (r'{"text": "a\ud800"}', "lone surrogate U.D800"),
        (r'{"text": "a", "events": [{"id": "\udc00"}]}', "lone surrogate U.DC00"),
        ('{"text": "a", "events": ' + 200 * "[" + 200 * "]" + "}", "nested too deeply"),
    ],
)
def test_a_bad_record_is_refused_in_plain_words(rules, line, cause):
    for call in (
        lambda: rules.load_line(line),
        lambda: rules.predict_json(json.loads(line)),
        lambda: rules.predict_batch_json([json.loads(line)]),
    ):
        with pytest.raises(InputError, match=cause):
            call()


@pytest.mark.parametrize("piece, cause", [("[", "nested too deeply"), ("1", "too many digits")])
def test_json_that_python_cannot_hold_is_refused(rules, piece, cause):
    with pytest.raises(InputError, match=cause):
        rules.load_line(100_000 * piece)


@pytest.mark.parametrize("base", [Predictor, SegmenterPredictor])
def test_another_plugins_predict_json_is_called(command, lines, base):
    @Predictor.register("own", exist_ok=True)
    class Own(base):
        def predict_json(self, inputs):
            return {"own": inputs["text"]}

    out = command("predict", "rules", lines("a", "b"), "--predictor", "own")[1]
    assert json_lines(out) == [{"own": "a"}, {"own": "b"}]


def test_our_predictors_get_batches(command, lines, monkeypatch):
    monkeypatch.setattr(
        SegmenterPredictor, "predict_batch_json", lambda _, batch: len(batch) * [len(batch)]
    )
    assert command("predict", "rules", lines("a", "b"))[1] == "2\n2\n"


def test_a_limit_names_its_line(command, lines, trained, monkeypatch):
    monkeypatch.setattr("my_library.subevents.predictor.MAX_DOCUMENT_TOKENS", 3)
    path = lines("It fell.", "It fell and it broke.", "It broke.")
    status, _, err = command("predict", trained("subevents"), path)
    assert status == 1 and err.startswith(f"allennlp: {path}:3: ") and "the limit is" in err


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_missing_gpu_is_one_line(command, lines):
    with pytest.raises(InputError, match="finds no GPU"):
        my_library.load("rules", cuda_device=0)
    for arguments in (
        ("predict", "rules", lines("a")),
        ("evaluate", "rules", STORY),
        *((task, STORY) for task in ("segment", "parse")),
        ("subevents", FIXTURES / "subevents" / "corpus"),
        ("stylometry", STORY, STORY.with_name("trees.mrg")),
    ):
        status, _, err = command(*arguments, "--cuda-device", 0)
        assert (status, err.count("\n")) == (1, 1) and "finds no GPU" in err
