"""Every command and predictor takes its documents from the one registry."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

import my_library
from my_library import Document, InputError
from my_library.parsing.reader import TreebankReader
from my_library.segmentation.reader import SegmentReader
from tests.support import ARTICLES, FIXTURES, STORY, TREEBANK, json_lines
from tests.text.books import tei
from tests.text.test_readers import BOOKS

ARCHIVES = FIXTURES / "archives" / "v1"
RULES = ("--model", "rules")
PARSER = ("--model", ARCHIVES / "parser.tar.gz", "--segmenter", "rules")
EVENTS = ("--model", ARCHIVES / "subevents.tar.gz")
NOVEL = tei(
    "<div><head>Eins</head><p>Es taut.<note>So steht es da.</note></p></div>"
    "<div><head>Zwei</head><p>Wir gehen.</p></div>",
    front="<front><p>Für Anna.</p></front>",
    back="<back><p>Gedruckt in Kiel.</p></back>",
)

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.mark.parametrize("name", BOOKS)
def test_one_text_in_every_format_gives_the_same_trees(command, name):
    for each in ("a.txt", name):
        Path(each).write_bytes(BOOKS[each])
    status, out, _ = command("segment", name, *RULES)
    plain = json_lines(command("segment", "a.txt", *RULES)[1])
    assert status == 0 and json_lines(out) == [tree | {"source": name} for tree in plain]
    assert sorted({tree["chapter"] for tree in plain}) == [1, 2]
    text = command("segment", name, "--format", "text")[1]
    leaves = [leaf for tree in plain for leaf in tree["children"] if "text" in leaf]
    assert all(text[leaf["start"] : leaf["end"]] == leaf["text"] for leaf in leaves)


def test_the_text_of_any_language_is_written_as_it_is(command):
    Path("a.txt").write_bytes(text := b"Le train est parti\r\navant que la pluie ne commence.\r\n")
    assert command("segment", "a.txt", "--format=text", "--language=fr", "-o", "out")[0] == 0
    assert Path("out").read_bytes() == text


def test_segment_and_parse_lose_no_block_and_stylometry_counts_the_body(command):
    Path("ahn").mkdir()
    Path("ahn/a.xml").write_text(NOVEL)
    Path("ahn/README.md").write_text("These are my books.")
    sentences = command("segment", "ahn", *RULES, "--format", "sentences")[1].splitlines()
    assert sentences == re.findall("# text = (.*)", command("parse", "ahn", *PARSER)[1])
    assert {"Für Anna.", "So steht es da.", "Gedruckt in Kiel.", "Eins"} < set(sentences)
    work, _ = csv.DictReader(io.StringIO(command("stylometry", "ahn", *RULES)[1]))
    assert (work["work"], work["sentences"], work["words"]) == ("Der Hafen", "2", "4")


def test_json_lines_are_told_apart(command):
    Path("a.jsonl").write_text('{"text": "Es taut. Ja."}\n\n{"text": "Nein.", "tokens": ["Nein"]}')
    trees = json_lines(command("segment", "a.jsonl", *RULES)[1])
    assert [(each["source"], each["start"]) for each in trees] == [
        ("a.jsonl:1", 0),
        ("a.jsonl:1", 9),
        ("a.jsonl:3", 0),
    ]
    assert re.findall("id = a.jsonl(.*)", command("parse", "a.jsonl", *PARSER)[1]) == [
        ":1",
        ":1-1",
        ":1-2",
        ":3",
        ":3-1",
    ]
    rows = csv.DictReader(io.StringIO(command("stylometry", "a.jsonl", *RULES)[1]))
    assert [row["work"] for row in rows] == ["a:1", "a:3", ""]


def test_each_line_is_one_sentence_on_request(command):
    lines = ["Er rief: »Halt an. Es brennt.« Wir blieben.", "kommst du mit,", "wenn es taut"]
    Path("a.txt").write_text(text := "\n".join(lines))
    trees = json_lines(command("segment", "a.txt", *RULES, "--lines", "sentences")[1])
    assert [text[tree["start"] : tree["end"]] for tree in trees] == lines
    assert trees[0]["depth"] == 1
    for split in ("off", "all"):
        out = command("parse", "a.txt", *PARSER, "--lines", "sentences", "--split", split)[1]
        assert re.findall("# text = (.*)", out) == lines


@pytest.mark.parametrize(
    ("task", "model"),
    [("segment", RULES), ("parse", PARSER), ("subevents", EVENTS), ("stylometry", RULES)],
)
def test_a_stated_encoding_and_a_refused_format(command, task, model):
    Path("a.txt").write_bytes("Łódź.".encode("cp1250"))
    out = command(task, "a.txt", *model, "--encoding", "cp1250")[1]
    assert "Łódź" in out or "\n" + f"{Path.cwd().name},a,1,1," in out
    assert "damaged UTF-8" in command(task, "a.txt", *model, "--encoding", "utf-8")[2]
    Path("b.txt").write_bytes(b"%PDF-1.7\n")
    status, _, err = command(task, "b.txt", *model)
    assert status == 1 and "pdftotext" in err


@pytest.mark.parametrize("option", ["--lines=sentences", "--encoding=cp1252", "--language=en"])
def test_reading_options_count_in_receipts(command, option):
    Path("a.txt").write_text("Tür zu. Es zieht,\nsagte sie.")
    receipts = []
    for options in ([], [], [option]):
        assert command("segment", "a.txt", *RULES, "--output-dir=o", *options)[0] == 0
        receipts.append(Path("o/.finished/a.txt.jsonl").read_text())
    assert receipts[0] == receipts[1] != receipts[2]


@pytest.mark.parametrize("gap", ["-\n", "-\r\n", "-\n\f", "\xad\n"])
def test_a_broken_word_is_whole_for_reading(command, gap):
    text = f"The ex{gap}plosion hit the vil{gap}lage."
    event = {"start": 4, "end": text.index(" hit")}
    Path("a.json").write_text(json.dumps({"text": text, "events": [event]}))
    for task, model, formats in [
        ("segment", ("--model", "en-rules"), ["sentences", "brackets", "html"]),
        ("parse", PARSER, ["conllu", "html"]),
        ("subevents", EVENTS, ["outline", "dot", "html"]),
    ]:
        for name in formats:
            out = command(task, "a.json", *model, "--format", name)[1]
            assert "explosion" in out and ("village" in out or name in ("outline", "dot"))
    (tree,) = json_lines(command("segment", "a.json", "--model", "en-rules")[1])
    (result,) = json_lines(command("subevents", "a.json", *EVENTS)[1])
    assert tree["children"][1]["text"] == result["events"][0]["text"] == f"ex{gap}plosion"


@pytest.mark.parametrize(
    "path",
    [
        *sorted((FIXTURES / "subevents").glob("*.*")),
        ARTICLES / "flood.xml",
        STORY.with_name("trees.mrg"),
    ],
    ids=lambda path: path.name,
)
def test_a_corpus_is_a_document_too(command, path):
    (document,) = my_library.read(path)
    status, out, _ = command("segment", path, *RULES, "--format", "sentences")
    assert status == 0 and "".join(out.split()) == "".join(document.text.split()) != ""


def test_an_html_article_is_no_event_corpus():
    Path("a.html").write_text("<article><p>Es taut.</p></article>")
    assert my_library.read("a.html")[0].text == "Es taut."


@pytest.mark.parametrize("name", ["rnng", "parser", "subevents"])
def test_a_predictor_takes_a_document_or_a_string(name):
    predictor, text = my_library.load(ARCHIVES / f"{name}.tar.gz"), "Es taut.\n\nWir gehen."
    document = Document.from_text(text)
    assert list(predictor.pipe([document, text])) == [predictor(document)] * 2
    results = [predictor.predict_json(each) for each in (document, text, {"text": text})]
    assert results == [predictor.predict(document)] * 3
    assert '"source": "a"' in json.dumps(predictor.predict(Document.from_text(text, "a")))
    assert 'class="nested"' in predictor(document)._repr_html_()


def test_training_readers_use_the_registry():
    def words(path):
        return [each["words"].words for each in SegmentReader().read(path)]

    Path("books").mkdir()
    Path("books/a.epub").write_bytes(BOOKS["a.epub"])
    Path("books/SOURCE.md").write_text("Where these come from.")
    Path("a.txt").write_bytes(BOOKS["a.txt"])
    assert words("books") == words("a.txt")
    for corpus in (TREEBANK, STORY.with_name("trees.mrg")):
        Path("misnamed.txt").write_text(corpus.read_text())
        assert words("misnamed.txt") == words(corpus)
    with pytest.raises(InputError, match="a.txt: a parser learns from CoNLL-U"):
        list(TreebankReader().read("a.txt"))


@pytest.mark.parametrize(
    ("name", "data"), [("rnng", STORY), ("parser", TREEBANK), ("subevents", ARTICLES)]
)
def test_evaluate_writes_the_records_of_predict(command, name, data):
    archive = ARCHIVES / f"{name}.tar.gz"
    assert command("evaluate", archive, data, "--predictions-output-file", "out")[0] == 0
    predicted = json_lines(command("predict", archive, data, "--use-dataset-reader")[1])
    saved = json_lines(Path("out").read_text())
    assert sorted(map(json.dumps, saved)) == sorted(map(json.dumps, predicted)) != []
