import json

import pytest
from allennlp.common import Params
from hypothesis import given

import my_library
from my_library.configs import load_language
from my_library.text.marks import find_sentence_starts
from tests.support import ENGLISH, GERMAN, allennlp, texts


@pytest.mark.parametrize(
    ("code", "text", "forms"),
    [
        ("de", "Bürger:innen, Lehrer*in; so:ja", "Bürger:innen , Lehrer*in ; so : ja"),
        ("de", "[www.example.org](www.example.org/b)", "[ www.example.org ] ( www.example.org/b )"),
        ("de", "Die Zei-\n\ftung", "Die Zeitung"),
        ("de", "Er ist engl. Capt.", "Er ist engl. Capt ."),
        ("en", "The lat. Capt. Lee", "The lat . Capt. Lee"),
        ("fr", "L'homme qu'on at-\ntend, M. Roy.", "L' homme qu' on attend , M. Roy ."),
        ("fr", "Le Royaume-Uni, dit-il", "Le Royaume-Uni , dit -il"),
        ("en", "See plan.pdf :) *** (so:)", "See plan.pdf :) *** ( so : )"),
        ("qqq", "Mi ne, vi jes.", "Mi ne , vi jes ."),
    ],
)
def test_each_language_has_its_own_tokens(code, text, forms):
    assert [token.form for token in load_language(code).tokenize(text)] == forms.split()


@given(texts)
def test_spacys_tokens_cover_the_text(text):
    tokens = load_language("nl").tokenize(f"ab {text} cd", 3, 3 + len(text))
    covered = "".join(text[token.start - 3 : token.end - 3] for token in tokens)
    assert "".join(covered.split()) == "".join(text.split())
    assert all(token.form.strip() for token in tokens)


@pytest.mark.parametrize(
    ("language", "text", "starts"),
    [
        (GERMAN, "Da kam K. The Times lag da.", []),
        (ENGLISH, "It was K. The end came.", [4]),
        (load_language("hi"), "वह आया। हम गए।", [3]),
    ],
)
def test_each_language_has_its_own_sentence_ends(language, text, starts):
    assert find_sentence_starts(language.tokenize(text), language) == starts


def test_an_archive_keeps_the_lists_of_its_config(tmp_path):
    (config := tmp_path / "own.jsonnet").write_text(
        """(import 'my_library/training_config/segmentation/rules.jsonnet') + {
          language: (import 'my_library/training_config/languages.libsonnet').get('de')
                    + { never_final+: ['Kpt'] },
        }"""
    )
    allennlp("train", config, "-s", tmp_path / "out")
    text = "Da kam Kpt. Hansen."
    assert len(my_library.load(tmp_path / "out" / "model.tar.gz")(text)) == 1
    assert len(my_library.load("rules")(text)) == 2


@pytest.mark.parametrize(
    ("train", "code"),
    [
        ("UD_French/fr_sequoia-ud-train.conllu", "fr"),
        ([{"path": "corpus:x/grc_proiel-ud-train.conllu#0:50"}], "grc"),
        ("my_trees.conllu", None),
    ],
)
def test_a_treebank_names_its_language(tmp_path, train, code):
    (config := tmp_path / "own.jsonnet").write_text(
        "(import 'my_library/training_config/parsing/tagger_parser.libsonnet')"
        f" + {{ train: {json.dumps(train)}, encoder: {{}} }}"
    )
    assert Params.from_file(config)["dataset_reader"].get("language", {}).get("code", None) == code
