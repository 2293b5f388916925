from itertools import product

import numpy
import pytest
from allennlp.common import Params
from hypothesis import given
from hypothesis import strategies as st

from my_library.nn.spanning_tree import best_tree
from my_library.parsing.analysis import Analysis
from my_library.parsing.relink import CommaStrategy, PronounStrategy, Relinker, RootStrategy
from my_library.parsing.split import paper_selects, split
from tests.support import assert_one_tree

KINDS = {"roots": RootStrategy, "commas": CommaStrategy, "pronouns": PronounStrategy}
COMBINATIONS = [
    dict(zip(KINDS, names, strict=True))
    for names in product(*(k.list_available() for k in KINDS.values()))
]


def relinker(**strategies):
    return Relinker.from_params(Params(strategies))


def parse(arcs, tags=None):
    pairs = [arc.split("/") for arc in arcs.split()]
    tags = tags.split() if tags else ["X"] * len(pairs)
    return [
        Analysis("_", tag, tag, "_", int(h), d) for tag, (h, d) in zip(tags, pairs, strict=True)
    ]


def test_the_worked_example_of_section_5_1():
    forms = "After the house is renewed , I can move in .".split()
    cut = split(forms, [(0, 6)])
    assert [" ".join(forms[at] for at in part.words) for part in cut.parts] == [
        "I can move in .",
        "After the house is renewed",
    ]
    parts = [
        parse("3/nsubj 3/aux 0/root 3/advmod 3/punct"),
        parse("5/mark 3/det 5/nsubj:pass 5/aux:pass 0/root"),
    ]
    whole = parse("9/dep 9/dep 9/dep 9/dep 9/advcl 5/punct 9/dep 9/dep 0/root 9/dep 9/dep")
    final = parse(
        "5/mark 3/det 5/nsubj:pass 5/aux:pass 9/advcl 9/punct 9/nsubj 9/aux 0/root 9/advmod 9/punct"
    )
    found = relinker(commas="AllCommaToMainRoot")(cut, parts, whole)
    assert [word[-2:] for word in found] == [word[-2:] for word in final]


CUT = split("Frau , die wohnt , singt".split(), [(2, 5)])
PARTS = [parse("2/nsubj 0/root"), parse("2/det 0/root", "ART VVFIN")]
WHOLE = parse("6/nsubj 1/punct 4/nsubj 1/acl 3/punct 0/root", "NN $, PRELS VVFIN $, VVFIN")


@pytest.mark.parametrize(
    ("strategies", "heads", "pronoun"),
    [
        ({}, [6, 4, 4, 1, 4, 0], "PRELS"),
        ({"roots": "SubRootToUpperRoot"}, [6, 4, 4, 6, 4, 0], "PRELS"),
        ({"commas": "AllCommaToMainRoot"}, [6, 6, 4, 1, 6, 0], "PRELS"),
        ({"commas": "AllCommaLikeOrgParse"}, [6, 1, 4, 1, 3, 0], "PRELS"),
        ({"pronouns": "ChangeNothing"}, [6, 4, 4, 1, 4, 0], "ART"),
    ],
)
def test_each_strategy(strategies, heads, pronoun):
    found = relinker(**strategies)(CUT, PARTS, WHOLE)
    assert ([word.head for word in found], found[2].xpos, found[2].deprel) == (
        heads,
        pronoun,
        "det",
    )


def test_a_cycle_falls_back_on_the_upper_root():
    whole = parse("6/nsubj 1/punct 1/acl 3/dep 3/punct 0/root")
    assert relinker()(CUT, PARTS, whole)[3].head == 6


@given(st.lists(st.sampled_from(["a", "b", ",", '"']), min_size=1, max_size=12), st.data())
def test_any_segmentation_and_any_parses_give_one_tree(forms, data):
    segments = []
    for a, b in data.draw(st.lists(st.tuples(*[st.integers(0, len(forms))] * 2), max_size=12)):
        if a < b and not any(a < c < b < d or c < a < d < b for c, d in segments):
            segments.append((a, b))
    random = numpy.random.default_rng(data.draw(st.integers(0, 99)))

    def any_parse(size):
        heads = best_tree(random.normal(size=(size, size + 1)))
        return parse(" ".join(f"{head}/{'obj' if head else 'root'}" for head in heads))

    cut = split(forms, segments)
    assert sorted([*cut.commas, *(at for part in cut.parts for at in part.words)]) == list(
        range(len(forms))
    )
    parts, whole = [any_parse(len(part.words)) for part in cut.parts], any_parse(len(forms))
    for strategies in COMBINATIONS:
        found = relinker(**strategies)(cut, parts, whole)
        assert_one_tree([word.head for word in found])
        assert all((word.deprel == "root") == (word.head == 0) for word in found)


@pytest.mark.parametrize(
    ("text", "is_selected"),
    [
        ("Ich weiß , dass er kommt", True),
        ("Ich weiß , ob er kommt", False),
        ("Ich weiß , dass a , b , c", False),
    ],
)
def test_the_papers_selector(text, is_selected):
    forms = text.split()
    assert paper_selects(forms, split(forms, [(3, len(forms))])) == is_selected
