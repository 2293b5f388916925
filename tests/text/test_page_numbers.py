"""A page number is no part of the sentence that it interrupts."""

import pytest

from my_library.configs import load_language
from my_library.subevents.layout import lay_out
from my_library.text.documents import Document
from my_library.views.formats import to_flat_sentences
from tests.text.books import texts


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "turn", ["\n\n12\n\n\f", "\n\f12\n\n", "\n      - 12 -\n\f", "\n\nSeite 2 von 9\n\n\f"]
)
@pytest.mark.parametrize("halves", [("der", "Zeitung"), ("der Zei-", "tung"), ("der Zei¬", "tung")])
def test_a_sentence_runs_across_the_number(rules, halves, turn, line_end):
    text = f"Das stand in {turn.join(halves)} von gestern.".replace("\n", line_end)
    [tree] = rules(text)
    assert to_flat_sentences(tree) == "Das stand in der Zeitung von gestern.\n"
    assert all(leaf.text == text[leaf.start : leaf.end] for leaf in tree.leaves())
    assert len(lay_out(Document.from_text(text), load_language("de")).tokens) == 8


def test_the_whole_series_goes_and_a_chapter_number_stays():
    pages = ["1\n\nEr kam.\n\n7", "Sie las in der\n\n8", "Zeitung.\n\n9", "2\n\nEs taut.\n\n10"]
    document = Document.from_text(text := "\n\n\f".join(pages))
    assert [text[slice(*span)] for span in document.page_numbers] == ["7", "8", "9", "10"]
    assert (document.text, document.headings) == (text, {1: "1", 2: "2"})


def test_other_numbers_are_text():
    assert texts(Document.from_text("Es war im\n1912\n\fgebauten Haus.")) == [
        "Es war im 1912 gebauten Haus."
    ]
    assert not Document.from_text("Es war im\n1912\n\fgebauten Haus.").page_numbers
    assert not Document.from_text("in der\n\n12\n\n\fZeitung", lines="sentences").page_numbers
