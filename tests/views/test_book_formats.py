"""``segment --format csv`` and ``--format tei``, and TEI's way back into training."""

import csv
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from my_library.errors import InputError
from my_library.segmentation.predictor import Segmented
from my_library.segmentation.reader import SegmentReader
from my_library.segmentation.spans import KINDS, SEG, SPEECH, S, Span
from my_library.text.documents import Document
from my_library.text.readers import read, read_bytes
from my_library.views.books import Book
from my_library.views.tei import to_tei_element, to_tei_file
from tests.support import DATA, GERMAN, TREEBANK, allennlp, needs_data, sketch, texts

RULES = ("--model", "rules")
TEI = "{http://www.tei-c.org/ns/1.0}"
NOVEL = """<TEI><teiHeader><fileDesc><titleStmt><title>Ebbe &amp; &lt;Flut&gt;</title>
<author>A. Ahn</author></titleStmt></fileDesc></teiHeader><text><front><p>Für Anna.</p></front>
<body><div type="chapter"><head>Eins</head>
<p>»Komm«, rief er, »wenn es taut, weil es regnet.«<note>So steht es da.</note></p>
<div><head>Später</head><lg><l>Es taut,</l><l>es friert.</l></lg></div></div>
<div type="dedication"><p>Für Paul.</p></div>
<div type="chapter"><p>=1+1 &lt;s&gt; ]]&gt; &amp;amp; Ende.</p></div></body>
<back><p>Gedruckt in Kiel.</p></back></text></TEI>"""
STORY = "Er sagte (leise), dass es taut. Sie rief: »Er las ›Faust‹ nie.«"


def write(document, trees):
    return "".join(to_tei_file([to_tei_element(Book(document, trees))]))


def taught(tei, language=GERMAN):
    """The document of a TEI file, and its paragraphs as a segmenter is trained on them."""
    (document,) = read_bytes(tei.encode(), "a.tei")
    found = SegmentReader(language=language)._paragraphs(document)
    return document, [Segmented.of(*each) for each in found]


def contents(document):
    """A line break is one, with any white space around it."""
    texts = (document.running_text[each.start : each.end] for each in document.blocks)
    lines = ([line.split() for line in text.splitlines() if line.strip()] for text in texts)
    return [(each.kind, each.chapter, next(lines)) for each in document.blocks]


def assert_round_trip(predictor, document):
    paragraphs = list(predictor.paragraphs([document], warns=False))
    tei = write(document, [tree for each in paragraphs for tree in each.trees()])
    again, found = taught(tei, predictor.language)
    assert contents(again) == contents(document)
    assert [each.sentences for each in found] == [each.sentences for each in paragraphs]
    return again


def test_a_row_for_each_node(command, in_tmp_path):
    Path("-a.xml").write_text(NOVEL)
    out = command("segment", "./-a.xml", *RULES, "--format", "csv")[1]
    rows = list(csv.DictReader(io.StringIO(out)))
    columns = "node parent kind depth clause_depth in_speech words text".split()
    assert [[row[each] for each in columns] for row in rows if row["sentence"] == "3"] == [
        ["3", "", "", "0", "0", "false", "9", "»Komm«, rief er, »wenn es taut, weil es regnet.«"],
        ["4", "3", "speech", "1", "0", "true", "1", "»Komm«"],
        ["5", "4", "", "1", "0", "true", "1", "Komm"],
        ["6", "3", "speech", "1", "0", "true", "6", "»wenn es taut, weil es regnet.«"],
        ["7", "6", "", "1", "0", "true", "6", "wenn es taut, weil es regnet."],
        ["8", "7", "adverbial", "2", "1", "true", "3", "weil es regnet"],
    ]
    assert rows[6]["continues"] == rows[4]["start"]
    assert [(row["source"], row["chapter"], row["block"], row["text"]) for row in rows[-2:]] == [
        ("'-a.xml", "2", "paragraph", "'=1+1 <s> ]]> &amp; Ende."),
        ("'-a.xml", "2", "back", "Gedruckt in Kiel."),
    ]


def test_tei_keeps_the_book(rules):
    (document,) = read_bytes(NOVEL.encode(), "a.xml")
    again = assert_round_trip(rules, document)
    assert (again.title, again.author, again.text) == ("Ebbe & <Flut>", "A. Ahn", document.text)
    assert again.blocks == document.blocks
    assert {each.kind for each in again.blocks} == {
        *"paragraph heading verse note front back".split()
    }


def test_tei_has_its_elements_where_the_guidelines_allow_them(rules):
    (document,) = read_bytes(NOVEL.encode(), "a.xml")
    root = ElementTree.fromstring(write(document, rules(document)))

    def children(element):
        return " ".join(each.tag.removeprefix(TEI) for each in element)

    assert children(root) == "teiHeader text" and children(root[1]) == "front body back"
    assert children(root[0][0]) == "titleStmt publicationStmt sourceDesc"
    divisions = [children(each) for each in root[1][1].iter(f"{TEI}div")]
    assert divisions == ["head p note div", "head ab ab", "p"]
    assert [each.get("part") for each in root.iterfind(f".//{TEI}said/{TEI}s")] == ["I", "F"]


@given(text=texts)
def test_any_text_survives(rules, text):
    text = re.sub("[\x00-\x08\x0e-\x1e\v\ufffe\uffff]", "", text)
    assert_round_trip(rules, Document.from_text(text))


def test_what_xml_cannot_hold_is_replaced(rules):
    document = Document.from_text("Es\x01taut\uffff\x1fsehr.")
    assert taught(write(document, rules(document)))[0].text == "Es\ufffdtaut\ufffd sehr."


def test_a_treebank_survives(rules):
    assert_round_trip(rules, read(TREEBANK)[0])


@needs_data
@pytest.mark.parametrize("name", ["eltec-tei/DEU083.xml", "gutenberg-kafka/22367-8.txt"])
def test_a_novel_survives(segmenter, name):
    (document,) = read(DATA / name)
    again = assert_round_trip(segmenter, document)
    assert (again.title, again.headings) == (document.title, document.headings)


def draw_spans(data, start, end, parent, levels=4):
    """Any trees of the scheme, whatever the words and marks are."""
    cuts = sorted({start, end, *data.draw(st.lists(st.integers(start, end), max_size=3))})
    spans = []
    for a, b in zip(cuts, cuts[1:], strict=False):
        if parent in (None, SPEECH):
            spans.append(Span(S, a, b, draw_spans(data, a, b, S, levels - 1)))
        elif levels > 0 and (kind := data.draw(st.sampled_from([None, *KINDS]))):
            spans.append(Span(SEG, a, b, draw_spans(data, a, b, kind, levels - 1), kind))
    return spans


@given(data=st.data())
def test_any_trees_survive(rules, data):
    document = Document.from_text(f"{STORY} K. kam – »3 %« –, oder?!")
    (paragraph,) = rules.paragraphs([document], warns=False)
    paragraph = paragraph._replace(sentences=draw_spans(data, 0, len(paragraph.tokens), None))
    assert taught(write(document, paragraph.trees()))[1][0].sentences == paragraph.sentences


FIRST = "{Er sagte [insertion ( leise )] , [complement dass es taut] .}"
SECOND = "{Sie rief : [speech » {Er las [quoted › Faust ‹] nie .} «]}"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("complement", "adverbial", f"{FIRST.replace('complement', 'adverbial')} {SECOND}"),
        (
            '<seg type="quoted">(.*?)</seg>',
            r"<said>\1</said>",
            FIRST + " {Sie rief : [speech » {Er las [speech › {Faust} ‹] nie .} «]}",
        ),
        (
            "</?seg[^>]*>",
            "",
            "{Er sagte ( leise ) , dass es taut .} "
            "{Sie rief : [speech » {Er las › Faust ‹ nie .} «]}",
        ),
        ("</?said>", "", FIRST + " {Sie rief : » Er las [quoted › Faust ‹] nie . «}"),
        (
            "Sie rief",
            'Sie <seg type="insertion">rief</seg>',
            f"{FIRST} {SECOND.replace('rief', '[insertion rief]')}",
        ),
        (r"</s> <s>Sie", " Sie", f"{FIRST[:-1]} {SECOND[1:]}"),
        (r"</seg>\.</s>", "</seg></s>.", f"{FIRST} {SECOND}"),
        ("</?s>", "", f"{FIRST[:-1]} {SECOND[1:]}"),
        (' type="complement"', "", f"{FIRST} {SECOND}"),
        (r"(?<=[a-z]) (?=[a-z]+\b[^=])", "\n\n     ", f"{FIRST} {SECOND}"),
        ("taut", "<hi>ta<pb/>ut</hi><note>Ja.</note>", f"{FIRST} {SECOND}"),
    ],
)
def test_corrections_are_the_training_data(rules, old, new, expected):
    document = Document.from_text(STORY)
    header, text = write(document, rules(document)).split("</teiHeader>")
    corrected, count = re.subn(old, new, text)
    assert count and sketch(taught(f"{header}</teiHeader>{corrected}")[1][0].trees()) == expected


def test_a_misspelt_kind_is_refused(rules):
    document = Document.from_text(STORY)
    with pytest.raises(InputError, match="a.tei: .* found 'compliment' around 'dass es taut'"):
        taught(write(document, rules(document)).replace("complement", "compliment"))


@pytest.mark.parametrize("name", ["csv", "tei"])
def test_several_inputs(command, in_tmp_path, name):
    Path("in").mkdir()
    files = {"a.xml": NOVEL, "b.jsonl": '{"text": ""}\n{"text": "Ja."}', "c.txt": STORY}
    for file, text in files.items():
        Path("in", file).write_text(text)
    arguments = ("segment", "in", *RULES, "--format", name)
    status, out, _ = command(*arguments)
    assert status == 0 and allennlp(*arguments, "--workers", "2").stdout == out
    assert command(*arguments, "--output-dir", "out")[0] == 0
    outputs = [Path(f"out/{file}.{name}") for file in files]
    if name == "csv":
        header, *rows = out.splitlines()
        lines = [each.read_text().splitlines() for each in outputs]
        assert {each[0] for each in lines} == {header}
        assert [row for each in lines for row in each[1:]] == rows
    else:
        originals = [(each.text, each.blocks) for each in read("in")]
        for documents in (read_bytes(out.encode(), "all.tei"), read("out")):
            assert [(each.text, each.blocks) for each in documents] == originals


def test_a_bad_input_leaves_a_whole_file(command, in_tmp_path):
    Path("a.txt").write_text(STORY)
    Path("b.txt").write_bytes(b"%PDF-1.4")
    for name in ("csv", "tei"):
        assert command("segment", "b.txt", "a.txt", *RULES, "--format", name, "-o", name)[0] == 1
        assert Path(name).read_text() == command("segment", "a.txt", *RULES, "--format", name)[1]
