"""The edits that vary training text keep its labels."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from my_library import InputError
from my_library.configs import load_language
from my_library.segmentation import clutter, damage
from my_library.segmentation.drafts import Draft
from my_library.segmentation.nodes import to_tree
from my_library.segmentation.reader import SegmentReader
from my_library.segmentation.spans import Paragraph, walk
from tests.support import assert_valid_trees, sketch, texts

GERMAN = load_language("de", for_segmenter=True)
READER = SegmentReader(language=GERMAN)


def labelled(text):
    return READER._label(Paragraph(GERMAN.tokenize(text), [], GERMAN))


def edited(text, edits, random):
    draft = Draft.of(labelled(text), {}, random)
    for edit in edits:
        edit(draft)
    paragraph, _ = draft.to_paragraph()
    written = ""
    for form, start, _ in paragraph.tokens:
        written = written.ljust(start) + form
    return written, [to_tree(written, paragraph, each) for each in paragraph.sentences]


def copies(text, edit):
    return {sketch(edited(text, [edit], Random(seed))[1]) for seed in range(80)}


@given(texts.filter(GERMAN.tokenize), st.randoms(use_true_random=False))
def test_any_edits_give_a_valid_tree(text, random):
    edits = [edit for edit, _ in READER.edits if random.random() < 0.5]
    assert_valid_trees(*edited(text, edits, random))


def test_a_lost_mark_leaves_the_speech():
    assert copies("»Komm«, rief er.", damage.lose_mark) == {
        "{[speech » {Komm ,}] rief er .}",
        "{[speech {Komm} «] , rief er .}",
    }


def test_the_rules_agree_with_every_restyled_copy():
    text = "»Sie rief: ›Nein!‹ Dann ging sie«, sagte er – leise – zu mir, weil es taute."
    found = dict(edited(text, [damage.restyle], Random(seed)) for seed in range(80))
    assert len({each.split()[0] for each in found}) == 8
    expected = [(span.label, span.kind) for span in walk(labelled(text).sentences)]
    for written, trees in found.items():
        assert [(n.label, n.kind) for n in walk(trees) if n.children] == expected
        assert [(s.label, s.kind) for s in walk(labelled(written).sentences)] == expected


@pytest.mark.parametrize(
    ("edit", "text", "expected"),
    [
        (
            damage.to_dash_dialogue,
            "»Wo?«, rief er, »sag es.«",
            "{[speech – {Wo ?}] rief er , [speech {^sag es .}]}",
        ),
        (
            damage.unmark_speech,
            "Er rief: »Geh.« »Nein.«",
            "{Er rief : [speech {Geh .}]} {[speech » {Nein .} «]}",
        ),
        (damage.brackets_to_dashes, "Er kam (spät) an.", "{Er kam [insertion – spät –] an .}"),
        (damage.lose_stop, "Es taut. Wir gehen.", "{Es taut} {Wir gehen .}"),
        (
            damage.insert_sentence,
            "Es taut. Geh, Kind.",
            "{Es taut .} {Geh [insertion – es taut –] , Kind .}",
        ),
        (clutter.list_numbers, "Wenn es taut, geh.", "{2 . [adverbial Wenn es taut ,] geh .}"),
        (
            clutter.sister_clause,
            "Der Mann, der schlief, fragte den Wirt, ob es taue.",
            "{Der Mann , [relative der schlief ,] fragte den Wirt , [relative der schlief ,] "
            "[complement ob es taue] .}",
        ),
        (clutter.vocative, "Sie sah Jan.", "{Jan , sie sah Jan .}"),
        (clutter.emphasis, "Es taut.", "{_ Es taut . _}"),
        (clutter.doubled_marks, "Wo? Da.", "{Wo ?!} {Da .}"),
    ],
)
def test_an_edit(edit, text, expected):
    assert expected in copies(text, edit)


@pytest.mark.parametrize("name", sorted(clutter.CLUTTER.keys() - {"sister_clause"}))
def test_clutter_changes_the_text_and_keeps_the_sentences(name):
    text = "Wir sahen den Hafen dort, als er »Los!« rief. »Ja«, rief Jan, »gern.« "
    text += "Kommt das große Boot? Es liegt am Kai. Gut."
    found = dict(edited(text, [clutter.CLUTTER[name]], Random(seed)) for seed in range(20))
    assert {each.strip() for each in found} != {text}
    assert {len(trees) for trees in found.values()} == {5}


def test_unknown_clutter():
    with pytest.raises(InputError, match="footnotes.*found 'typos'"):
        SegmentReader(language=GERMAN, clutter_rates={"typos": 0.1})
