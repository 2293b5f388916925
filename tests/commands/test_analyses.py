"""The routes of the served page, as a browser without scripts uses them."""

import io
import re
from pathlib import Path

import pytest

from my_library.commands.serve import create_app
from my_library.commands.server import analyses, page, sources
from my_library.commands.server.analyses import Analysis
from my_library.commands.server.examples import EXAMPLES
from my_library.commands.server.models import Models
from my_library.commands.server.sources import Source
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.views.formats import WRITERS
from tests.support import TREEBANK
from tests.text import books

GERMAN, ENGLISH = (EXAMPLES[f"{each} dialogue"].text for each in ("German", "English"))
FILES = {
    "a.txt": "Es taut überall.".encode("utf-16"),
    "a.md": "Es *taut* überall.".encode(),
    "a.html": "<p>Es <b>taut</b> überall.".encode(),
    "a.xml": books.tei("<p>Es taut überall.</p>").encode(),
    "a.epub": books.epub("<p>Es taut überall.</p>"),
    "a.docx": books.docx(books.paragraph("Es taut überall.")),
    "a.jsonl": '{"text": "Es taut überall."}'.encode(),
    "a.conllu": TREEBANK.read_bytes(),
}


@pytest.fixture(scope="module")
def client():
    return create_app().test_client()


@pytest.fixture
def analyse(client):
    """Gives the address of the finished analysis."""

    def post(text="", task="segment", model="rules", **more):
        answer = client.post("/", data={"text": text, "task": task, task: model, **more})
        assert answer.status_code == 303
        assert '"running"' not in client.get(f"{answer.location}/progress").text.split("data:")[-1]
        return answer.location

    return post


def error_of(answer):
    return re.search(r'role="alert">(.*)</p>', answer.text)[1]


def test_the_page_chooses_and_warns(client, analyse):
    assert "by en-segmenter<" in client.get(analyse(ENGLISH, model="")).text
    assert "but rules is for" in client.get(analyse(ENGLISH)).text
    refusal = error_of(client.get(analyse(GERMAN, "subevents", "")))
    assert refusal.endswith("only for en: choose a model from the list")
    assert "expected one of the models" in error_of(client.get(analyse("Ja.", model="a.tar.gz")))


def test_pasted_markup_is_read(client, analyse):
    address = analyse("<html><p>Es <b>taut</b>.")
    assert client.get(f"{address}/download/sentences").text == "Es taut.\n"


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_what_the_command_gives(client, analyse, command, in_tmp_path, name):
    Path(name).write_bytes(FILES[name])
    address = analyse(file=(io.BytesIO(FILES[name]), name))
    for each in [*WRITERS["segment"], "html"]:
        status, out, _ = command("segment", name, "--model", "rules", "--format", each)
        assert status == 0 and client.get(f"{address}/download/{each}").text == out != ""


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.pdf", b"%PDF-1.4", "a.pdf: this is PDF"),
        ("a.txt", b" \n", "there is no text in a.txt"),
        ("a.txt", b"Ja. " * 30, "the text of a.txt has 120 bytes, and the page takes 100"),
    ],
)
def test_a_bad_file_is_named(client, analyse, monkeypatch, name, data, message):
    monkeypatch.setattr(sources, "MAX_TEXT_BYTES", 100)
    address = analyse(file=(io.BytesIO(data), name))
    assert message in error_of(client.get(address))
    assert client.get(f"{address}/download/jsonl").status_code == 404


def test_the_limit_is_on_the_text_and_not_on_its_encoding(client, monkeypatch):
    monkeypatch.setattr(sources, "MAX_TEXT_BYTES", 100)
    text = "ü,\r\n" * 25
    assert client.post("/", data={"text": text, "task": "segment"}).status_code == 303
    answer = client.post("/", data={"text": text + "a", "task": "segment"})
    assert "101 bytes" in error_of(answer) and "ü,\na</textarea>" in answer.text


def test_many_trees_come_in_pages_and_download_whole(client, analyse, monkeypatch):
    monkeypatch.setitem(page.RECORDS_PER_PAGE, "parse", 2)
    address = analyse("Es taut. Wir gehen. Er bleibt.", "parse", "de-parser-fast")
    pages = [client.get(f"{address}?page={n}").text for n in (1, 2, 9, "x")]
    first, last = ["Es taut.", "Wir gehen."], ["Er bleibt."]
    assert [re.findall("<figcaption>(.*?)<", each) for each in pages] == [first, last, last, first]
    assert client.get(f"{address}/download/html").text.count("<figure") == 3


@pytest.mark.parametrize(("limit", "value"), [("MAX_KEPT", 2), ("MAX_KEPT_BYTES", 400)])
def test_what_was_seen_longest_ago_is_forgotten(client, analyse, monkeypatch, limit, value):
    monkeypatch.setattr(analyses, limit, value)
    first, second = analyse("Ja."), analyse("So.")
    client.get(first)
    third = analyse("Na.")
    assert [client.get(each).status_code for each in (first, second, third)] == [200, 404, 200]


def test_progress_moves_before_the_first_record():
    models, seen = Models([], -1), []
    analysis = Analysis(Source(b"Es taut sehr. " * 30), "parse", "de-parser-fast")
    predictor = models.get("de-parser-fast", "parse")
    predictor.words_per_batch = 40
    predictor._model.context_encoder.register_forward_hook(
        lambda *_: seen.append(analysis.progress()["percent"])
    )
    with analysis.watched():
        analysis.run(models)
    assert seen == [33, 66, 99] and len(analysis.records) == 30


def test_a_crash_ends_the_analysis(monkeypatch):
    monkeypatch.setattr(SegmenterPredictor, "stream", lambda *_: 1 / 0)
    analysis = Analysis(Source(b"Ja."), "segment", "rules")
    with analysis.watched(), pytest.raises(ZeroDivisionError):
        analysis.run(Models([], -1))
    assert analysis.state == "failed" and "broke off" in analysis.error
