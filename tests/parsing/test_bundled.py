"""The bundled parsers on what novels and letters have. None of these sentences is trained on."""

from collections import Counter
from functools import cache

import pytest

import my_library
from tests.support import DATA, needs_data

load = cache(my_library.load)


def parsers(code):
    """The larger one downloads its encoder."""
    return [f"{code}-parser-fast", pytest.param(f"{code}-parser", marks=needs_data)]


def words(model, text):
    return {word.form: word for sentence in load(model)(text) for word in sentence.words}


@pytest.mark.parametrize("model", parsers("de"))
@pytest.mark.parametrize(
    ("text", "form", "lemma", "tag"),
    [
        ("Warum bist du so blass?", "bist", "sein", "Person=2"),
        ("Morgen fährst du allein.", "fährst", "fahren", "Person=2"),
        ("Sie hat den Vorschlag angenommen.", "angenommen", "annehmen", "VERB"),
        ("Der Wirt schloss das Tor.", "schloss", "schließen", "VERB"),
        ("Morgen regnet's wieder.", "'s", "es", "PRON"),
        ("Er wartete hinterm Zaun.", "hinter", "hinter", "ADP"),
        ("Am Abend kam R. zu uns.", "R.", "R.", "PROPN"),
        ("Alle Leser:innen kennen das.", "Leser:innen", "Leser:in", "NOUN"),
    ],
)
def test_german(model, text, form, lemma, tag):
    word = words(model, text)[form]
    assert word.lemma == lemma and tag in (word.upos, *word.feats.split("|"))


@pytest.mark.parametrize("model", parsers("en"))
def test_english(model):
    found = words(model, "Its keeper went home and didn't take Mary's lamp.")
    assert list(found) == "Its keeper went home and did n't take Mary 's lamp .".split()
    assert [found[each].lemma for each in ("went", "n't")] == ["go", "not"]


@needs_data
def test_an_unseen_novel_has_infinitives_and_no_second_subject():
    sentences = load("de-parser-fast")(my_library.read(DATA / "gutenberg-mann/23313-8.txt")[0])
    verbs = [w for each in sentences for w in each.words if w.upos in ("VERB", "AUX")]
    assert sum(not each.lemma.endswith("n") for each in verbs) < len(verbs) / 100
    for sentence in sentences:
        heads = Counter(w.head for w in sentence.words if w.deprel[:5] in ("nsubj", "csubj"))
        assert max(heads.values(), default=0) <= 1
