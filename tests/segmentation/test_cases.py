"""Hard inputs, for the bundled models and the rules. None of them is trained on."""

from functools import cache

import pytest

import my_library
from tests.support import FIXTURES, assert_case, json_lines, outline

CASES = json_lines((FIXTURES / "segmentation" / "cases.jsonl").read_text())
MODELS = {"de": ("de-segmenter", "rules"), "en": ("en-segmenter", "en-rules")}
load = cache(my_library.load)


@pytest.mark.parametrize("which", [0, 1], ids=["model", "rules"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_case(case, which):
    assert_case(load(MODELS[case["lang"]][which]), case)


@pytest.mark.parametrize("model", MODELS["en"])
def test_the_papers_opening_example(model):
    text = (
        '"Gregor," it cried - it was the mother -, '
        '"it is three-quarter of seven. Weren\'t you going somewhere?"'
    )
    (tree,) = load(model)(text)
    assert outline([tree]) == (
        '(S (SEG " (S Gregor ,) ") it cried (SEG - it was the mother -) , '
        '(SEG " (S it is three-quarter of seven .) (S Weren\'t you going somewhere ?) "))'
    )
    assert [node.continues for node in tree.walk() if node.label == "S"] == [None, None, 1, None]


@pytest.mark.parametrize("model", MODELS["de"])
@pytest.mark.parametrize("quotes", ["»«", "„“", "«»", "“”", '""', ("``", "''")])
def test_quotation_styles(model, quotes):
    a, b = quotes
    trees = load(model)(f"{a}Heute{b}, sagte sie, {a}kommt niemand mehr. Geh heim.{b} Er blieb.")
    assert outline(trees) == (
        f"(S (SEG {a} (S Heute) {b}) , sagte sie , "
        f"(SEG {a} (S kommt niemand mehr .) (S Geh heim .) {b})) "
        "(S Er blieb .)"
    )
    assert [node.continues for node in trees[0].walk() if node.continues] == [len(a)]


def test_a_sentence_without_a_final_mark(segmenter):
    text = "Die Fähre fällt heute aus Der Sturm hat den Steg zerstört."
    assert [tree.start for tree in segmenter(text)] == [0, text.index("Der")]
