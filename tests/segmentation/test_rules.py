import pytest
from hypothesis import given

from my_library import InputError
from my_library.segmentation.spans import MAX_DEPTH
from tests.support import assert_valid_trees, outline, texts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Er las »Nebel« laut.", "(S Er las (SEG » Nebel «) laut .)"),
        ("Er kam (wirklich!) Montag.", "(S Er kam (SEG -LRB- wirklich ! -RRB-) Montag .)"),
        ("Sie ging, um Brot zu holen.", "(S Sie ging , (SEG um Brot zu holen) .)"),
        (
            "Das Haus, in dem wir wohnen, ist alt.",
            "(S Das Haus , (SEG in dem wir wohnen ,) ist alt .)",
        ),
        (
            "Er weiß, dass sie kommt, dass sie bleibt.",
            "(S Er weiß , (SEG dass sie kommt , dass sie bleibt) .)",
        ),
        ("Er zögerte – lange.", "(S Er zögerte – lange .)"),
        ("»Sie rief: ›Nein!‹«", "(S (SEG » (S Sie rief : (SEG › (S Nein !) ‹)) «))"),
        ("Das sagte K. Dann ging K. heim.", "(S Das sagte K .) (S Dann ging K. heim .)"),
    ],
)
def test_trees(rules, text, expected):
    assert outline(rules(text)) == expected


def test_speech_after_a_colon_resumes_nothing(rules):
    (tree,) = rules("»Ja«, sagte er, und sie rief: »Nein.«")
    assert [node.continues for node in tree.walk() if node.label == "S"] == [None] * 3


def test_unbalanced_marks_are_reported(rules, caplog):
    assert outline(rules("Er ging (bald. Geh' heim.")) == "(S Er ging -LRB- bald .) (S Geh' heim .)"
    assert caplog.messages == ["text: cannot balance the ( at offset 8"]


def test_too_deep(rules):
    with pytest.raises(InputError, match=f"more than {MAX_DEPTH} deep"):
        rules("(ja " * 1000 + ")" * 1000)


@given(texts)
def test_any_text_gives_a_valid_tree(rules, text):
    assert_valid_trees(text, rules(text))
