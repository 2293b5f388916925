"""What a file is taken for, and the formats that need no markup."""

import gzip
import io
import json
import pickle

import pytest
from allennlp.common import Registrable

from my_library import InputError
from my_library.text.documents import Document
from my_library.text.readers import Reader, read, read_bytes, suffixes
from tests.support import STORY, TREEBANK, outline
from tests.text.books import blocks, docx, epub, pack, paragraph, read_one, tei, texts

PARAGRAPHS = [" ".join(each.split()) for each in STORY.read_text().split("\n\n")[1:]]
CHAPTERS = {"Erstes Kapitel": PARAGRAPHS[:2], "Zweites Kapitel": PARAGRAPHS[2:]}


def write(heading, text, chapter="{}"):
    return [
        chapter.format(heading(name) + "".join(map(text, each))) for name, each in CHAPTERS.items()
    ]


PAGES = write("<h2>{}</h2>".format, "<p>{}</p>".format)
BOOKS = {
    "a.txt": "".join(write("{}\n\n".format, "{}\n\n".format)).encode(),
    "a.md": "".join(write("## {}\n\n".format, "{}\n\n".format)).encode(),
    "a.html": f"<!DOCTYPE html><title>Der Hafen</title>{''.join(PAGES)}".encode(),
    "a.xml": tei(
        "".join(write("<head>{}</head>".format, "<p>{}</p>".format, "<div>{}</div>"))
    ).encode(),
    "a.epub": epub(*PAGES),
    "a.docx": docx(*write(lambda name: paragraph(name, "Heading1"), paragraph)),
}


@pytest.mark.parametrize("name", BOOKS)
def test_one_text_in_every_format(name, rules):
    document, plain = read_one(BOOKS[name], name), read_one(BOOKS["a.txt"], "a.txt")
    assert (document.text, document.blocks) == (
        plain.text.rstrip(),
        plain.blocks,
    ) or name == "a.txt"
    assert (document.source, document.language) == (name, "de")
    assert document.headings == dict(enumerate(CHAPTERS, start=1))
    assert outline(rules(document.text)) == outline(rules(plain.text))
    assert pickle.loads(pickle.dumps(document)) == document


@pytest.mark.parametrize("name", BOOKS)
def test_content_decides(name, monkeypatch):
    expected = blocks(read_one(BOOKS[name], name))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(BOOKS[name])))
    assert blocks(read("-")[0]) == expected
    for misnamed in ("b.txt", "b.dat") if name != "a.md" else ():
        assert blocks(read_one(BOOKS[name], misnamed)) == expected


@pytest.mark.parametrize(
    "text", ["<3 sagte sie.", "{leise} Ja.", "[1] Ja.", "<Anna> Ja.", "BMW, MZ"]
)
def test_text_that_begins_oddly(text):
    assert texts(read_one(text, "-")) == [text]


@pytest.mark.parametrize("suffix", suffixes())
@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b" \r\n"])
def test_empty_files(suffix, data, caplog, recwarn):
    assert all(not each.blocks and not each.language for each in read_bytes(data, f"a{suffix}"))
    assert not caplog.records and not recwarn


def test_folder(tmp_path):
    for name, data in {**BOOKS, "b.pdf": b"%PDF-1.4"}.items():
        (tmp_path / name).write_bytes(data)
    assert [each.source for each in read(tmp_path)] == [str(tmp_path / n) for n in sorted(BOOKS)]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.pdf", b"", "PDF.*pdftotext"),
        ("a.txt", b"%PDF-1.7\n", "PDF.*pdftotext"),
        ("a.doc", rb"{\rtf1 Ja}", "Word"),
        ("-", rb"{\rtf1 Ja}", "RTF.*DOCX"),
        ("a.CSV", b"Ja", "CSV.*JSON lines"),
        ("-", b'id,text\n1,"Ja, gern"\n', "CSV"),
        ("a.odt", pack({"content.xml": ""}), "ODT"),
        ("a.docx", b"\xd0\xcf\x11\xe0\0\0", "DOC.*password"),
        ("a.txt", gzip.compress(b"Ja"), "unpack"),
        ("a.xml", b"<feed><entry/></feed>", "<feed>.*TEI"),
        ("-", b'<?xml version="1.0"?><feed/>', "<feed>.*TEI"),
        ("a.xml", b"Ja.", "not well-formed XML"),
        ("a.docx", BOOKS["a.docx"][:-30], "not a whole DOCX"),
        ("a.epub", pack({"mimetype": ""}), "not a whole EPUB.*container.xml"),
    ],
)
def test_refusals(name, data, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        read_bytes(data, name)


@pytest.mark.parametrize("name", ["a.conllu", "a.txt", "-"])
def test_conllu(name):
    document = read_one(TREEBANK.read_text().encode("utf-16"), name)
    assert texts(document) == [sentence.surface()[0] for sentence in document.sentences]
    assert (texts(document)[0], document.lines) == ("Der Kutter liegt im Hafen.", "sentences")


RECORDS = [{"text": "Es schneit.", "events": [], "title": "Eins"}, {"text": "Es taut.\n\nJa."}]


@pytest.mark.parametrize(
    ("name", "text", "numbers"),
    [
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS)), [1, 3]),
        ("a.json", "\n".join(map(json.dumps, RECORDS)), [1, 2]),
        ("a.json", json.dumps(RECORDS, indent=2), [1, 2]),
        ("-", "\n".join(map(json.dumps, RECORDS)), [1, 2]),
    ],
)
def test_json(name, text, numbers):
    documents = read_bytes(text.encode(), name)
    assert [each.source for each in documents] == [f"{name}:{n}" for n in numbers]
    assert [each.record for each in documents] == RECORDS
    assert (documents[0].title, texts(documents[1])) == ("Eins", ["Es taut.", "Ja."])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"body": "Ja"}', "'text' is missing.*'body'"),
        ('{"text": 3}', "expected a string"),
        ('"Ja"', "expected a JSON object"),
        ('{"text": "Ja"', "not valid JSON"),
        (r'{"text": "\ud83d"}', "half a character"),
    ],
)
def test_bad_json(line, message):
    with pytest.raises(InputError, match=f"a.jsonl:2: .*{message}"):
        read_bytes(f'{{"text": "Ja"}}\n{line}\n'.encode(), "a.jsonl")


def test_a_plugin_adds_formats(monkeypatch):
    monkeypatch.setitem(Registrable._registry, Reader, dict(Registrable._registry[Reader]))

    @Reader.register("plugin")
    class Plugin(Reader):
        suffixes, roots, keys = (".pdf",), ("feed",), ("words",)

        def read(self, file):
            return [file.plain_document(file.root or "pdf")]

        def read_record(self, record, source, file):
            return Document.from_text(" ".join(record["words"]), source)

    assert ".pdf" in suffixes()
    assert texts(read_one(b"%PDF-1.4\0\xff", "a.pdf")) == ["pdf"]
    assert texts(read_one("<!-- x --><a:feed/>", "a.xml")) == ["feed"]
    lines = b'{"words": ["Ja", "gern"], "text": ""}\n{"text": "Nein"}'
    assert [each.text for each in read_bytes(lines, "a.jsonl")] == ["Ja gern", "Nein"]


def test_half_a_character_in_a_title():
    with pytest.raises(InputError, match='a.jsonl:1: "title" holds half a character'):
        read_bytes(rb'{"text": "Ja.", "title": "\ud800"}', "a.jsonl")
