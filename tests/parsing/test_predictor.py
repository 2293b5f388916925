import shlex
import sys

import pytest
from hypothesis import given, settings

import my_library
from my_library import InputError
from my_library.parsing.lemmas import apply_rule, find_rule
from my_library.text.conllu import read_conllu
from tests.support import STORY, TREEBANK, assert_one_tree, run, texts

# Attaches every word to the one before it.
CHAIN = """
import sys
for line in sys.stdin:
    row = line.split("\\t")
    if len(row) == 10:
        row[6:8] = str(int(row[0]) - 1), "dep" if row[0] != "1" else "root"
    print(*row, sep="\\t", end="")
"""


def heads(sentence):
    return [word.head for word in sentence.words]


def test_words_of_raw_text(parser):
    text = "Im Nord-\nOstsee-Kanal, am 3. Mai."
    (sentence,) = parser(text)
    assert [
        word.form for word in sentence.words
    ] == "In dem Nord - Ostsee - Kanal , an dem 3. Mai .".split()
    assert [text[word.start : word.end] for word in sentence.words[:3]] == ["Im", "Im", "Nord"]
    assert sentence.text == "Im Nord-Ostsee-Kanal, am 3. Mai."
    assert "1-2\tIm\t_\t_\t_\t_\t_\t_\t_\tTokenRange=0:2\n" in sentence.to_conllu()


def test_quoted_sentences_are_parsed_one_by_one(parser):
    assert [each.text for each in parser('Er rief: "Halt an. Es brennt."')] == [
        'Er rief: "Halt an.',
        'Es brennt."',
    ]


def test_speech_is_a_segment_with_its_quotes_and_a_title_is_none(parser, monkeypatch):
    monkeypatch.setattr(parser, "split", "all")
    paragraphs = parser.segmenter.paragraphs(["»Lies«, sagte sie über »Nebel« (ein Buch)."])
    ((_, frame),) = parser.frame_paragraphs(paragraphs)
    assert [" ".join(frame.forms[a:b]) for a, b in frame.segments] == ["» Lies «", "( ein Buch )"]


@pytest.mark.parametrize("split", ["auto", "off", "paper", "all"])
def test_output_is_valid_ud(trained, command, tmp_path, split):
    (copy := tmp_path / "a copy.txt").write_text(STORY.read_text())
    output = tmp_path / "out.conllu"
    assert (
        command("parse", STORY, copy, "--model", trained("parser"), "--split", split, "-o", output)[
            0
        ]
        == 0
    )
    assert "*** PASSED ***" in run("udvalidate", "--lang", "de", "--level", "2", output).stderr


@settings(max_examples=60)
@given(texts)
def test_any_text_gives_trees(parser, text):
    for sentence in parser(text):
        assert_one_tree(heads(sentence))


def test_conllu_input_keeps_its_words_and_uses_no_gold_column(parser):
    gold, blank = list(read_conllu(TREEBANK)), list(read_conllu(TREEBANK))
    for sentence in blank:
        sentence.rows = [type(row)(row.id, row.form, misc=row.misc) for row in sentence.rows]
    parsed = [each.to_conllu() for each in parser.parse_sentences(gold)]
    assert parsed == [each.to_conllu() for each in parser.parse_sentences(blank)]

    def kept(text):
        return [(line.split("\t")[:2], line.split("\t")[-1]) for line in text.split("\n")]

    assert kept("".join(parsed)) == kept(TREEBANK.read_text())


def test_only_a_sentence_past_the_limit_is_split(parser):
    for size, is_split in ((50, False), (350, True)):
        text = "Sie singt, " + "weil der Wind dreht, wir bleiben hier, " * size + "heute."
        (sentence,) = parser(text)
        assert len(sentence.words) == 9 * size + 5
        assert_one_tree(heads(sentence))
        assert sum(word.deprel == "dep" for word in sentence.words) == size * is_split
        assert not any(word.relinked for word in sentence.words)
    with pytest.raises(InputError, match="5,000 words, and the limit is 3,000"):
        parser("Wort " * 5000)


def test_an_outside_command_as_the_inner_parser(trained):
    def load(code):
        inner = {"type": "command", "command": shlex.join([sys.executable, "-c", code])}
        return my_library.load(trained("parser"), split="all", segmenter="rules", parser=inner)

    (sentence,) = load(CHAIN)("Die Frau, die dort wohnt, singt.")
    assert heads(sentence) == [0, 1, 4, 1, 4, 5, 4, 2, 8]
    with pytest.raises(InputError, match="ended with status 3"):
        load("raise SystemExit(3)")("Ja.")
    with pytest.raises(InputError, match="did not give a tree"):
        load("pass")("Ja.")


def test_allennlp_models_parser_as_the_inner_parser(trained):
    inner = {"type": "biaffine_parser", "archive_file": str(trained("biaffine_parser"))}
    sentences = my_library.load(trained("parser"), split="all", parser=inner)(STORY.read_text())
    assert len(sentences) > 10
    for sentence in sentences:
        assert_one_tree(heads(sentence))


@given(texts.filter(str.strip), texts.filter(str.strip))
def test_a_lemma_rule_gives_its_lemma(form, lemma):
    form, lemma = ("".join(each.split()) for each in (form, lemma))
    assert apply_rule(find_rule(form, lemma), form) == lemma


def test_an_endless_paragraph_without_stops_is_refused(parser):
    with pytest.raises(InputError, match="21,000 tokens without a full stop"):
        parser("Der Wind dreht " * 7000)


def test_a_fast_parser_asks_the_rnng_only_about_a_missing_stop():
    parser = my_library.load("en-parser-fast")
    loads = parser.segmenter._model.get_learned.cache_info
    assert (len(parser('It rains. "We stay," he said.')), loads().misses) == (2, 0)
    found = parser("It rains. Great food and service The staff was kind. We left.")
    assert [each.text for each in found] == [
        "It rains.",
        "Great food and service",
        "The staff was kind.",
        "We left.",
    ]
