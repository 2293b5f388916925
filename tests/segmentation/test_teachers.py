from random import Random

import pytest
from hypothesis import given

from my_library import InputError
from my_library.nn.scores import Scores
from my_library.segmentation.brackets import to_brackets, to_paragraph
from my_library.segmentation.metrics import brackets, clauses
from my_library.segmentation.mixing import mix_pieces
from my_library.segmentation.nodes import to_tree
from my_library.segmentation.reader import SegmentReader
from my_library.segmentation.spans import Paragraph, Span
from my_library.segmentation.ud_teacher import read_treebank
from my_library.text.conllu import Row, Sentence, read_conllu
from my_library.text.readers import read
from scripts.clause_repairs import repair
from scripts.conditionals import make_conditionals
from scripts.reported_speech import make_reports
from tests.support import (
    DATA,
    FIXTURES,
    GERMAN,
    STORY,
    TREEBANK,
    needs_data,
    outline,
    sketch,
    texts,
)

READER = SegmentReader(language=GERMAN)


def drawn(text, paragraph):
    return outline(to_tree(text, paragraph, each) for each in paragraph.sentences)


def labelled(text):
    return SegmentReader(language=GERMAN)._label(Paragraph(GERMAN.tokenize(text), [], GERMAN))


def taught(sentences):
    (text, paragraph, _), *_ = read_treebank(list(sentences), GERMAN)
    return drawn(text, paragraph)


def read_back(path):
    records = ((each["text"].record, each["paragraph"].record) for each in READER.read(path))
    return [sketch(to_tree(text, p, each) for each in p.sentences) for text, p in records]


def treebank(path, *sentences):
    """Each word is form/head/relation, with a * before it if it is spoken."""
    with path.open("w") as file:
        for sentence in sentences:
            for at, word in enumerate(sentence.split(), start=1):
                form, head, relation = word.lstrip("*").split("/")
                tag, misc = "PUNCT" if relation == "punct" else "VERB", "Speech=Yes" * ("*" in word)
                print(
                    at,
                    form,
                    "_",
                    tag,
                    "_",
                    "_",
                    head,
                    relation,
                    "_",
                    misc or "_",
                    sep="\t",
                    file=file,
                )
            print(file=file)
    return path


def test_clauses_are_read_off_dependency_trees():
    assert taught(list(read_conllu(TREEBANK))[:4]) == (
        "(S Der Kutter liegt im Hafen .) (S (SEG Wenn es regnet ,) bleiben wir hier .) "
        "(S Die Frau , (SEG die dort wohnt ,) singt .) (S Marte sagt , (SEG dass der Wind dreht) .)"
    )


def test_only_an_infinitive_needs_punctuation(tmp_path):
    path = treebank(
        tmp_path / "a.conllu",
        "Geh/0/root wenn/3/mark nötig/1/advcl ./1/punct",
        "Hofft/0/root zu/3/mark gehen/1/xcomp ./1/punct",
        "Hofft/0/root ,/4/punct zu/4/mark gehen/1/xcomp ./1/punct",
    )
    assert read_back(path) == [
        "{Geh [adverbial wenn nötig] .} {Hofft zu gehen .} {Hofft , [infinitive zu gehen] .}"
    ]


def test_a_treebank_may_mark_speech(tmp_path):
    path = treebank(
        tmp_path / "a.conllu", "*Geh/4/ccomp *heim/1/obl ,/1/punct rief/0/root er/4/nsubj"
    )
    assert read_back(path) == ["{[speech {Geh heim ,}] rief er}"]


def tei(path, body):
    path.write_text(
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>'
    )
    return path


def test_tei_says_what_is_speech(tmp_path):
    body = """<p><said mode="direct">Komm <hi>her</hi><note>Fußnote</note>, Kind</said>, rief er.
    Es hieß: »Amen.« Sie sagte, <said mode="indirect">sie komme</said>.</p>
    <p><said>Erst das.</said></p>"""
    assert read_back(tei(tmp_path / "a.xml", body)) == [
        "{[speech {Komm her , Kind ,}] rief er .} {Es hieß : [quoted » Amen . «]} "
        "{Sie sagte , sie komme .}",
        "{Fußnote}",
        "{[speech {Erst das .}]}",
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "<p>»Eins.<note>Vgl. den »Faust« dazu.</note></p><p>Zwei.<note>Ja.</note></p>"
            "<p>Drei.«</p>",
            "{[speech » {Eins .}]} {Vgl. den [quoted » Faust «] dazu .} {[speech {Zwei .}]} "
            "{Ja .} {[speech {Drei .} «]}",
        ),
        (
            '<div type="chapter"><p>»Eins.</p></div>'
            '<div type="chapter"><head>Das Ende</head><p>»Zwei.«</p></div>',
            "{[speech » {Eins .}]} {Das Ende} {[speech » {Zwei .} «]}",
        ),
        (
            '<div type="chapter"><p>»Eins.</p><p>Zwei.</p></div>'
            '<div type="chapter"><p>Drei.</p><p>Vier.«</p></div>',
            "{» Eins .} {Zwei .} {Drei .} {Vier . «}",
        ),
    ],
    ids=["notes", "opened again", "two lost marks"],
)
def test_long_speech_passes_over_notes_and_headings_and_ends_with_its_chapter(
    tmp_path, rules, body, expected
):
    path = tei(tmp_path / "a.xml", body)
    assert " ".join(read_back(path)) == sketch(rules(read(path)[0])) == expected


def test_tei_may_give_sentences_and_clauses(tmp_path):
    body = """<p><s>Er ging <seg type="adverbial">weil es taute</seg>!</s>
    <s><said>»<s>Wenn,
    dann. Jetzt</s> <s>ja</s>«</said>, rief sie.</s></p><p><s>Aus.</s></p>"""
    assert read_back(tei(tmp_path / "a.xml", body))[0] == (
        "{Er ging [adverbial weil es taute] !} "
        "{[speech » {Wenn , dann. Jetzt} {ja} «] , rief sie .}"
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "<s>Er ging.</s> <said><s>»Hallo.</s> <s>Wie geht es?«</s></said> <s>Sie kam.</s>",
            "{Er ging .} {[speech » {Hallo .} {Wie geht es ?} «]} {Sie kam .}",
        ),
        (
            '»Komm her!« rief sie, <cl type="adverbial">weil es taute</cl>.',
            "{[speech » {Komm her !} «] rief sie , [adverbial weil es taute] .}",
        ),
        ('<said direct="0">Sie komme</said>, rief er.', "{Sie komme , rief er .}"),
    ],
    ids=["said around sentences", "clauses alone", "not direct"],
)
def test_other_ways_to_mark_tei(tmp_path, body, expected):
    assert read_back(tei(tmp_path / "a.xml", f"<p>{body}</p>")) == [expected]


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
    tokens, sentences, *_ = labelled("»Geh«, sagte er (leise), weil er fror.")
    assert clauses(tokens, sentences) == {(10, 13): "adverbial"}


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
    assert taught(read_conllu(path, check_trees=True)) == (
        "(S Marte sagt , (SEG der Kutter liege im Hafen) .)"
    )


def test_a_conditional_puts_its_verb_first(tmp_path):
    (made,) = make_conditionals(read_conllu(TREEBANK))
    (path := tmp_path / "made.conllu").write_text(made.to_conllu())
    assert read_back(path) == ["{[adverbial Regnet es ,] bleiben wir hier .}"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "Knechte/NN/2/nsubj liefen/VVFIN/0/root ,/$,/6/punct die/ART/5/det Pferde/NN/6/nsubj "
            "schrien/VVFIN/2/advcl",
            "{Knechte liefen , die Pferde schrien}",
        ),
        (
            "Sag/VVIMP/0/root ,/$,/5/punct ob/KOUS/5/mark es/PPER/5/nsubj taut/VVFIN/1/advcl",
            "{Sag , [complement ob es taut]}",
        ),
        (
            "Taut/VVFIN/0/root es/PPER/1/nsubj ,/$,/4/punct gehen/VVFIN/1/conj wir/PPER/4/nsubj "
            "./$./1/punct",
            "{[adverbial Taut es ,] gehen wir .}",
        ),
    ],
)
def test_a_teachers_clauses_are_repaired(tmp_path, words, expected):
    rows = [
        Row(str(at), form, "_", "PUNCT" if "$" in tag else "VERB", tag, "_", head, relation)
        for at, (form, tag, head, relation) in enumerate((w.split("/") for w in words.split()), 1)
    ]
    (path := tmp_path / "a.conllu").write_text(repair(Sentence([], rows)).to_conllu())
    assert read_back(path) == [expected]
