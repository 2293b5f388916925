from random import Random

import pytest
from hypothesis import given

from my_library import InputError
from my_library.nn.scores import Scores
from my_library.segmentation.brackets import to_brackets, to_paragraph
from my_library.segmentation.clause_rules import GermanClauseRules
from my_library.segmentation.damage import brackets_to_dashes, remove_token, restyle
from my_library.segmentation.metrics import brackets, clauses
from my_library.segmentation.mixing import insert_sentence, mix_pieces
from my_library.segmentation.nodes import to_tree
from my_library.segmentation.rules import apply_rules
from my_library.segmentation.spans import Paragraph, Span
from my_library.segmentation.ud_teacher import read_paragraph
from my_library.text.conllu import read_conllu
from my_library.text.readers import read
from scripts.reported_speech import make_reports
from tests.support import DATA, FIXTURES, GERMAN, STORY, TREEBANK, needs_data, outline, texts


def drawn(text, paragraph):
    return outline(to_tree(text, paragraph, each) for each in paragraph.sentences)


def labelled(text):
    tokens = GERMAN.tokenize(text)
    return Paragraph(tokens, apply_rules(tokens, GERMAN, GermanClauseRules()), GERMAN)


def test_clauses_are_read_off_dependency_trees():
    assert drawn(*read_paragraph(list(read_conllu(TREEBANK))[:4], GERMAN)[:2]) == (
        "(S Der Kutter liegt im Hafen .) (S (SEG Wenn es regnet ,) bleiben wir hier .) "
        "(S Die Frau , (SEG die dort wohnt ,) singt .) (S Marte sagt , (SEG dass der Wind dreht) .)"
    )


def test_a_damaged_copy_is_the_damaged_text_under_the_old_tree():
    damaged = remove_token(labelled("»Komm«, rief er."), 2)
    assert damaged.tokens == GERMAN.tokenize("»Komm, rief er.")
    assert drawn("»Komm, rief er.", damaged) == "(S (SEG » (S Komm)) , rief er .)"


def test_the_rules_agree_with_every_restyled_copy():
    paragraph = labelled("»Sie rief: ›Nein!‹ Dann ging sie«, sagte er – leise – zu mir.")
    copies = [restyle(paragraph, Random(seed)) for seed in range(60)]
    assert len({each.tokens[0].form for each in copies}) == 8
    assert all(
        apply_rules(each.tokens, GERMAN, GermanClauseRules()) == paragraph.sentences
        for each in copies
    )


def test_brackets_inside_a_sentence_become_dashes():
    paragraph = labelled("Er kam (spät), wie immer (leider).")
    copies = {
        tuple(t.form for t in brackets_to_dashes(paragraph, Random(n)).tokens) for n in range(40)
    }
    assert copies == {
        tuple(f"Er kam {d} spät {d} , wie immer ( leider ) .".split())
        for d in ("-", "--", "–", "—")
    }


def test_brackets_are_multisets_without_edge_punctuation():
    tokens, scores = GERMAN.tokenize("Geh, wenn nötig."), Scores()
    once = [Span("S", 0, 5, [Span("SEG", 1, 5, [])])]
    twice = [Span("S", 0, 5, [Span("SEG", 2, 4, [Span("SEG", 2, 4, [])])])]
    scores.compare("same", brackets(tokens, twice), brackets(tokens, twice))
    scores.compare("f1", brackets(tokens, once), brackets(tokens, twice))
    assert scores.get_metrics(detailed=["f1"]) == {
        "same": 1,
        "f1": 0.8,
        "precision": 1,
        "recall": 2 / 3,
    }


def test_only_subordinate_clauses_count_as_clauses():
    tokens, sentences, _ = labelled("»Geh«, sagte er (leise), weil er fror.")
    assert clauses(tokens, sentences) == [(10, 13)]


def read_brackets(path):
    return iter(getattr(read(path)[0], "trees", ()))


def test_bracket_files_round_trip(rules, tmp_path):
    for text in (
        (FIXTURES / "segmentation" / "trees.mrg").read_text(),
        "".join(to_brackets(t) + "\n" for t in rules(STORY.read_text())),
    ):
        (path := tmp_path / "trees.mrg").write_text(text.replace(" (", "\r\n  ("))
        assert "".join(to_brackets(tree) + "\n" for tree in read_brackets(path)) == text


@given(texts)
def test_any_tree_survives_brackets(rules, tmp_path_factory, text):
    written = [to_brackets(tree) for tree in rules(text.replace("\0", ""))]
    (path := tmp_path_factory.getbasetemp() / "any.mrg").write_text("\n".join(written))
    assert list(map(to_brackets, read_brackets(path))) == written


def test_the_authors_style_is_converted(tmp_path):
    (path := tmp_path / "lds.trees").write_text(
        "(ROOT (P (S (SEG (SEG (W Wenn) (W es) (W taut) (C ,)))(SEG (W gehen) (W wir) (C .)))"
        '(S (SEG (C ") (SEG (W Wann) (C ?)) (C ")) (W fragte) (W sie) (C .)) ))'
    )
    text, paragraph = to_paragraph(next(read_brackets(path)), GERMAN)
    assert text == 'Wenn es taut, gehen wir. "Wann?" fragte sie.'
    assert drawn(text, paragraph) == drawn(text, labelled(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (W a))\n(S (W b)", ":2: unbalanced"),
        ("(S (W a)))", ":1: unbalanced"),
        ("(S a (W b))", ":1: expected a leaf"),
        ("(S " * 999, ":1: the tree is nested"),
    ],
)
def test_bad_bracket_files(tmp_path, text, message):
    (path := tmp_path / "bad.mrg").write_text(text)
    with pytest.raises(InputError, match=f"bad.mrg{message}"):
        list(read_brackets(path))


@needs_data
def test_the_authors_file():
    path = DATA / "lds-sample" / "trees.txt"
    trees = list(read_brackets(path))
    assert "".join("".join(map(to_brackets, trees)).split()) == "".join(path.read_text().split())
    assert all(to_paragraph(tree, GERMAN)[1].sentences for tree in trees) and len(trees) == 12


def test_an_inserted_sentence_gets_the_tree_that_the_rules_give():
    paragraph = labelled("Es taut. Wenn er kommt, gehen wir, sagte sie.")
    copies = list(filter(None, (insert_sentence(paragraph, Random(n)) for n in range(30))))
    assert len(copies) > 20
    for tokens, sentences, _ in copies:
        assert sentences == apply_rules(tokens, GERMAN, GermanClauseRules())
        assert len(tokens) == len(paragraph.tokens) + 4


def test_mixed_copies_keep_the_marks_and_draw_on_the_same_text():
    originals = [
        GERMAN.tokenize("Er ging, weil es taute."),
        GERMAN.tokenize("»Sie sang, um zu leben.«"),
    ]
    copies = {" ".join(t.form for t in each) for each in mix_pieces(originals, 20, Random(0))}
    clauses = ("weil es taute", "um zu leben")
    assert copies == {
        f.format(c) for f in ("Er ging , {} .", "» Sie sang , {} . «") for c in clauses
    }


def test_a_statement_becomes_reported_speech(tmp_path):
    sentences = list(read_conllu(TREEBANK))
    report = next(make_reports(sentences, 1))
    (path := tmp_path / "report.conllu").write_text(report.to_conllu())
    assert drawn(*read_paragraph(list(read_conllu(path, check_trees=True)), GERMAN)[:2]) == (
        "(S Marte sagt , (SEG der Kutter liege im Hafen) .)"
    )
