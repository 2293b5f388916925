"""Each document gets the model of its language."""

import json
from pathlib import Path

import pytest
import spacy
from allennlp.models.archival import NAMED_ARCHIVES

from my_library.commands import work
from my_library.commands.serve import create_app
from my_library.pretrained import MODELS
from my_library.segmentation.predictor import SegmenterPredictor
from tests.support import allennlp, json_lines, needs_data

GERMAN = "Die Frau, die dort wohnt, ging nach Hause, weil es den ganzen Tag regnete."
ENGLISH = "The woman, who lives there, went home because it had been raining all day."
FRENCH = "La femme qui habite là-bas est rentrée chez elle parce qu'il pleuvait depuis le matin."

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def write_lines(*texts):
    Path("a.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


@pytest.fixture
def loaded(monkeypatch):
    """The names of the models that are loaded."""
    names, load = [], work.load_predictor
    monkeypatch.setattr(
        work, "load_predictor", lambda name, *a, **k: names.append(name) or load(name, *a, **k)
    )
    return names


@pytest.fixture(scope="module")
def client():
    return create_app().test_client()


@pytest.mark.parametrize("name", MODELS)
def test_every_bundled_model_has_its_archive(name):
    assert Path(NAMED_ARCHIVES[name]).is_file()


@pytest.mark.parametrize(
    ("text", "options", "model"),
    [
        (ENGLISH, [], "en-segmenter"),
        (GERMAN, [], "de-segmenter"),
        ("Yes.", [], "de-segmenter"),
        ("Yes.", ["--language", "en-GB"], "en-segmenter"),
        (FRENCH, ["--language", "de"], "de-segmenter"),
    ],
)
def test_only_the_needed_model_is_loaded(command, loaded, text, options, model):
    Path("a.txt").write_text(text)
    for task in ("segment", "stylometry"):
        assert command(task, "a.txt", *options)[::2] == (0, "")
    assert loaded == [model] * 2


def test_mixed_lines_keep_their_order(command, loaded):
    write_lines(ENGLISH, GERMAN, ENGLISH, GERMAN)
    mixed = json_lines(command("segment", "a.jsonl")[1])
    assert loaded == ["en-segmenter", "de-segmenter"]
    english, german = (
        json_lines(command("segment", "a.jsonl", "--model", m)[1]) for m in loaded[:]
    )
    assert mixed == [english[0], german[1], english[2], german[3]]


@needs_data
def test_english_is_parsed_as_english(command):
    Path("a.txt").write_text(ENGLISH)
    assert "\twent\tgo\tVERB\t" in command("parse", "a.txt")[1]


def test_a_language_without_a_model_fails_that_document_alone(command):
    write_lines(GERMAN, FRENCH, ENGLISH)
    status, out, err = command("segment", "a.jsonl", "--format", "sentences")
    assert (status, out.splitlines(), err.count("\n")) == (1, [GERMAN, ENGLISH], 1)
    assert err.startswith("allennlp: a.jsonl:2: ") and "--language" in err and "--model" in err
    for _ in range(2):  # Such an output is never finished.
        assert command("segment", "a.jsonl", "--format=sentences", "--output-dir=o")[::2] == (
            1,
            err,
        )
        assert Path("o/a.jsonl.sentences").read_text() == out


def test_a_result_that_lacks_a_document_replaces_no_whole_one(command):
    write_lines(GERMAN, FRENCH)
    for option, path in (("--output-dir=o", "o/a.jsonl.sentences"), ("--output=out", "out")):
        arguments = ["segment", "a.jsonl", "--format=sentences", option]
        assert command(*arguments, "--model=rules")[0] == 0 and command(*arguments)[0] == 1
        assert Path(path).read_text().splitlines() == [GERMAN, FRENCH]


def test_subevents_refuses_german(command, loaded):
    Path("a.txt").write_text(GERMAN)
    status, _, err = command("subevents", "a.txt", "-o", "out")
    assert (status, loaded, Path("out").exists()) == (1, [], False)
    assert "a.txt: the text is in the language 'de'" in err


def test_a_model_for_another_language_warns_once_a_file(command):
    write_lines(GERMAN, ENGLISH, FRENCH)
    Path("b.txt").write_text(ENGLISH)
    status, out, err = command("segment", "a.jsonl", "b.txt", "--model", "rules")
    assert (status, len(json_lines(out))) == (0, 4)
    assert err.splitlines() == [
        f"allennlp: {name}: the text is in the language 'en', but rules is for 'de'"
        for name in ("a.jsonl:2", "b.txt")
    ]


@pytest.mark.parametrize("option", ["--model=missing", "--language=fr", "--mixed-precision"])
def test_a_fault_of_the_model_is_reported_once(command, option):
    for name in "ab":
        Path(name).write_text(GERMAN)
    status, out, err = command("segment", "a", "b", option)
    assert (status, out, err.count("\n")) == (1, "", 1)


@pytest.mark.processes
def test_workers_choose_alike(command):
    write_lines(ENGLISH, FRENCH, GERMAN)
    Path("b.txt").write_text(ENGLISH)
    done = allennlp("segment", "a.jsonl", "b.txt", "--workers=2", check=False)
    assert (done.returncode, done.stdout, done.stderr) == command("segment", "a.jsonl", "b.txt")


def test_the_api_chooses_and_warns(client, monkeypatch):
    def post(text, **query):
        return client.post("/api/segment", json={"text": text}, query_string=query)

    monkeypatch.setattr(SegmenterPredictor, "predict_json", lambda self, _: self.language.code)
    assert [post(each).json for each in (ENGLISH, GERMAN, "Yes.")] == ["en", "de", "de"]
    assert post("Yes.", language="en").json == "en" and "Warning" not in post(ENGLISH).headers
    assert "rules is for 'de'" in post(ENGLISH, model="rules").headers["Warning"]
    assert post(FRENCH).status_code == post(GERMAN, lines="some").status_code == 400


def test_the_spacy_component_follows_its_pipeline():
    nlp = spacy.blank("en")
    component = nlp.add_pipe("nested_sentences", config={"lines": "sentences"})
    assert component.segmenter.language.code == "en"
    assert len(list(nlp("It rained. We left\nand so did they").sents)) == 2
