"""From tokens to a treebank's words."""

import pytest
from allennlp.data import Vocabulary

from my_library.parsing.contractions import Contractions, learn_contractions
from my_library.parsing.reader import TreebankReader
from my_library.parsing.words import WordSplitter
from my_library.text.conllu import Row, Sentence
from tests.support import ENGLISH, GERMAN


def sentence(text):
    """A multiword token is written as "im=in+dem"."""
    rows, size = [], 0
    for token in text.split():
        form, _, inner = token.partition("=")
        words = inner.split("+") if inner else [form]
        rows += [Row(f"{size + 1}-{size + len(words)}", form)] * bool(inner)
        rows += [Row(str(at), word) for at, word in enumerate(words, size + 1)]
        size += len(words)
    return Sentence([], rows)


def words_of(text, language, *treebank):
    vocab = Vocabulary(tokens_to_add=learn_contractions(map(sentence, treebank)))
    splitter, tokens = WordSplitter(language, Contractions(vocab), True), language.tokenize(text)
    return " ".join(splitter.frame(text, tokens, 0, len(tokens)).forms)


def test_a_token_is_expanded_as_it_mostly_is():
    treebank = (
        ["its=it+s cats"] * 12 + ["its tail"] * 50 + ["cannot=can+not"] * 3 + ["dogs=dog+s"] * 5
    )
    assert words_of("Its cats dogs Cannot", ENGLISH, *treebank) == "Its cats dogs Can not"
    assert words_of("Aufs Dach", GERMAN, "aufs=auf+das Land") == "Auf das Dach"


def test_a_token_with_two_common_readings_goes_by_its_context():
    treebank = ["la fin des=de+les jours"] * 20 + ["il mange des pommes"] * 12
    assert words_of("fin des ans, mange des noix", GERMAN, *treebank) == (
        "fin de les ans , mange des noix"
    )


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        (ENGLISH, "I won't; Ann’s dogs' I'd've", "I wo n't ; Ann ’s dogs ' I 'd 've"),
        (ENGLISH, "DON'T goin' o'clock 1990's", "DO N'T goin' o'clock 1990's"),
        (ENGLISH, "a well-known e-mail", "a well - known e-mail"),
        (GERMAN, "Gibt's das, wenn’s Goethe's Haus ist", "Gibt 's das , wenn ’s Goethe's Haus ist"),
    ],
)
def test_clitics_and_hyphens(language, text, words):
    assert words_of(text, language) == words


def test_only_the_predicted_style_teaches_words(tmp_path):
    entries = []
    for style, text in enumerate(["aufs=auf+das z.=zu+dem", "aufs aufs ums=um+das"]):
        (path := tmp_path / f"{style}.conllu").write_text(sentence(text).to_conllu())
        entries.append({"path": str(path), "style": style})
    vocab = Vocabulary.from_instances(TreebankReader().read(entries))
    assert Contractions(vocab).expansions == {"aufs": ["auf", "das"]}
