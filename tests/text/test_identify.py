"""The language of a document."""

import pytest

from my_library.text.conllu import read_conllu
from my_library.text.documents import Document
from my_library.text.identify import identify_language
from tests.support import DATA, STORY, needs_data
from tests.text.books import read_one

FRENCH = (
    "Le matin, elle descendait au port pour attendre le bateau de son frère, qui ne venait pas."
)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("She left because it rained.", "en"),
        ("Floods destroyed several northern bridges.", "en"),
        ("Geh, wenn du kannst.", "de"),
        ("Er sagte »The rest is silence« und ging dann langsam nach Hause.", "de"),
        (FRENCH, "fr"),
        ("Утром она пошла в гавань и долго ждала там брата.", "ru"),
        ("Sie\x01 ging\ud800 heim, weil es zu regnen begann.", "de"),
        ("Ja.", None),
        ("12 34 56 78 https://example.org/the/end/of/it", None),
        ("", None),
    ],
    ids=range(10),
)
def test_languages(text, code):
    assert identify_language(text) == code


@pytest.mark.parametrize(
    "text",
    [
        "Willem van Oranje und Hendrik de Groot kamen aus Antwerpen.",
        "Ruud van Dijk spielte mit Edwin van der Meer und Jaap Stam in Eindhoven.",
        "Bill Smith traf Tony Brown in New York.",
        "Die Band war in London.",
        "Die Zei-\ntung kam.",
    ],
)
def test_names_do_not_mislead(text):
    assert identify_language(text) in ("de", None)


def test_stated_language_wins():
    assert Document.from_text(FRENCH, language="de-AT").language == "de"
    assert read_one(f"<p>{FRENCH}", "a.html", language="en").language == "en"


def test_metadata_only_settles_a_doubt():
    page = '<html lang="en-US"><p>{}'.format
    assert read_one(page(STORY.read_text()), "a.html").language == "de"
    assert read_one(page("Er kam."), "a.html").language is None
    assert read_one(page("Good morning."), "a.html").language == "en"
    assert Document.from_text("Good morning.").language is None


def test_the_body_decides():
    page = f"<nav>{'Read more about this in our shop. ' * 50}</nav><p>{FRENCH}"
    assert read_one(page, "a.html").language == "fr"


@needs_data
@pytest.mark.parametrize(
    ("treebank", "code"),
    [
        ("ud-german-gsd/de_gsd", "de"),
        ("ud-english-ewt/en_ewt", "en"),
        ("ud-french-sequoia/fr_sequoia", "fr"),
    ],
)
def test_real_sentences(treebank, code):
    sentences = [each.surface()[0] for each in read_conllu(DATA / f"{treebank}-ud-dev.conllu")]
    found = [identify_language(each) for each in sentences if len(each.split()) >= 8]
    assert found.count(code) > 0.9 * len(found)
    assert found.count(code) + found.count(None) > 0.99 * len(found)
