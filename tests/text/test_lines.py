"""What a line break means."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from my_library import InputError
from my_library.text.documents import Document
from my_library.text.lines import LINE_MODES
from tests import support
from tests.text.books import blocks, texts

PROSE = [
    "Am Morgen ging Marte zum Hafen, wo Dr. Olsen und Frau K. Berg seit dem 3. Mai auf das Boot "
    "warteten. Der Alte hob die Hand und sagte: »Es kommt nicht mehr. Geht heim! Ich bleibe hier, "
    "bis es dunkel wird.« Sie schwieg – der Wind war kalt – und blieb.",
    "When Mr. Berg came back from St. Ives he had only one thing to say to Anna: “The boat is "
    "gone. I saw it sink. Nobody was on board.” Then he sat down by the fire (it had gone out. No "
    "one had noticed) and slept until noon.",
]


def paragraphs(text, lines="auto"):
    return texts(Document.from_text(text, lines=lines))


@pytest.mark.parametrize("width", range(30, 125, 3))
@pytest.mark.parametrize(("between", "indent"), [("\n\n", ""), ("\n", "    ")])
def test_wrapped_paragraphs_stay_whole(width, between, indent):
    wrapped = (textwrap.fill(each, width, initial_indent=indent) for each in PROSE * 2)
    assert paragraphs(between.join(wrapped)) == PROSE * 2


@pytest.mark.parametrize(
    "lines",
    [
        ["Der Hafen", PROSE[0], "»Kommst du?«", "»Nein.«", "Sie fragte K.", "Er sagte:", PROSE[1]],
        ["»Kommst du?«", "»Nein.«", "»Warum nicht?«", "Er schwieg."],
        ["Storm hits the coast", "A storm tore the roofs off forty houses on Monday night."],
        ["Kapitel 1", "Er kam.", "Kapitel 2", "Sie ging."],
        ["Wir brauchen:", "- Mehl", "- zwei Eier,", "- etwas Milch", "Dann backen wir."],
        ["Do this", "1. open the door", "2. light the lamp", "3. wait"],
        ["a) erst lesen,", "b) dann fragen"],
        ["• one point"],
        ["– Kommst du?", "– Nein."],
    ],
)
def test_lines_that_stay_apart(lines):
    assert paragraphs("\n".join(lines)) == lines


def test_each_passage_is_judged_by_itself():
    dialogue = ["»Kommst du?«", "»Nein.«", "Er ging."] * 10
    text = "\n".join([*dialogue, "", textwrap.fill(PROSE[0], 40), "", *dialogue])
    assert paragraphs(text) == [*dialogue, PROSE[0], *dialogue]


@pytest.mark.parametrize(
    "text",
    [
        "Sie rief nach Dr.\nOlsen.",
        "Es geschah am\n3. Mai.",
        "Es geschah am 3.\nMai.",
        "»Geh heim.\nEs ist spät«, sagte er.",
        "Gestern besuchte uns der alte Herr\nOlsen aus Kiel.",
        "Das stand in der Zei-\n\ftung von gestern.",
        "Das stand gestern in der\n\n\fZeitung.",
        "Das stand gestern\fin der Zeitung.",
        "Gestern besuchte uns der alte Herr\n\n\fOlsen aus Kiel.",
    ],
)
def test_breaks_inside_a_sentence(text):
    assert len(paragraphs(text)) == 1


def test_page_break_between_paragraphs():
    assert paragraphs("Er kam.\n\n\fSie ging.\fEs schneit.")[0] == "Er kam."


def test_wrapped_list_items():
    text = "- Der erste Punkt ist so lang, dass er\n  Platz braucht.\n- Der zweite nicht."
    assert [each[:7] for each in paragraphs(text)] == ["- Der e", "- Der z"]


def test_a_stanza_is_one_block():
    text = "Sie sang:\n\n  Der Wind geht kalt,\n  Das Boot ist alt.\n  Wir fahren bald\n  Hinaus."
    assert [kind for kind, _ in blocks(Document.from_text(text))] == ["paragraph", "verse"]


def test_stated_modes():
    text = "Er kam.\nSie ging, weil\nes schneite.\n\nEs taut"
    assert paragraphs(text, "wrapped") == ["Er kam. Sie ging, weil es schneite.", "Es taut"]
    for mode in ("paragraphs", "sentences"):
        assert paragraphs(text, mode) == ["Er kam.", "Sie ging, weil", "es schneite.", "Es taut"]
        assert Document.from_text(text, lines=mode).lines == mode
    with pytest.raises(InputError, match="one of auto, wrapped"):
        paragraphs(text, "words")


def test_no_sentence_becomes_matter():
    document = Document.from_text("Inhalt\nEins\nZwei\nKapitel 1\nEr kam\nEnde", lines="sentences")
    assert document.body == document.blocks


BOOKISH = [
    "Kapitel 1",
    "Teil II",
    "Inhalt",
    "I.",
    "2",
    "Vorwort",
    "Ende",
    "[1] x",
    "- a",
    "Er kam.",
]
bookish = st.lists(st.sampled_from([*BOOKISH, "\n", "\n", "\n\n", "\f", "  "])).map("".join)


@given(support.texts | bookish, st.sampled_from(LINE_MODES))
def test_blocks_cover_any_text_once(text, lines):
    document = Document.from_text(text, lines=lines)
    covered = [at for block in document.blocks for at in range(block.start, block.end)]
    assert covered == sorted(set(covered))
    assert all(text[at].isspace() for at in set(range(len(text))) - set(covered))
    chapters = [block.chapter for block in document.blocks]
    assert chapters == sorted(chapters)
