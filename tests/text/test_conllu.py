import pytest
from hypothesis import given
from hypothesis import strategies as st

from my_library import InputError
from my_library.text.conllu import Row, Sentence, read_conllu
from tests.support import DATA, TREEBANK, needs_data

CLEAN = TREEBANK.read_text()
values = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=5).filter(
    lambda value: value == value.strip()
)


def rewrite(path):
    return "".join(sentence.to_conllu() for sentence in read_conllu(path))


@given(st.lists(st.tuples(*[values] * 9), min_size=2, max_size=4), st.lists(values, max_size=3))
def test_round_trip(tmp_path_factory, columns, comments):
    rows = [Row("1-2", "im"), *(Row(str(at), *each) for at, each in enumerate(columns, 1))]
    sentence = Sentence([f"#{each}" for each in comments], [*rows, Row(f"{len(columns)}.1", "_")])
    (path := tmp_path_factory.getbasetemp() / "trip.conllu").write_text(sentence.to_conllu())
    assert list(read_conllu(path)) == [sentence]


def test_surface_of_multiword_tokens():
    text, spans = next(read_conllu(TREEBANK)).surface()
    assert text == "Der Kutter liegt im Hafen."
    assert [text[a:b] for a, b in spans] == ["Der", "Kutter", "liegt", "im", "im", "Hafen", "."]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.rstrip(),
        CLEAN.replace("\n\n", "\n \n\n"),
        CLEAN.replace("=No\n", "=No \n"),
    ],
)
def test_saved_files(tmp_path, saved):
    (path := tmp_path / "saved.conllu").write_bytes(saved.encode("utf-16"))
    assert rewrite(path) == CLEAN


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tKutter\tNOUN", "", r":4: expected 10 tab-separated columns, found 8"),
        ("2\tKutter", "7\tKutter", r":4: expected the ID 2, found '7'"),
        ("2\tKutter", "x\tKutter", r":4: 'x' is not a valid ID"),
        ("4-5\tim", "4-9\tim", r":10: the range 4-9 runs past"),
        ("\t3\tnsubj", "\t1\tnsubj", r":10: .*not one tree: word 1"),
        ("\t3\tnsubj", "\t0\tnsubj", r":10: .*not one tree"),
        ("\t3\tnsubj", "\t99\tnsubj", r":10: .*not one tree"),
    ],
)
def test_bad_files(tmp_path, old, new, message):
    (path := tmp_path / "bad.conllu").write_text(CLEAN.replace(old, new, 1))
    with pytest.raises(InputError, match=f"bad.conllu{message}"):
        list(read_conllu(path, check_trees=True))


@needs_data
def test_real_files_survive():
    files = [*(DATA / "conllu-cases" / "valid").iterdir(), *DATA.glob("ud-german-*/*.conllu")]
    assert len(files) > 10
    for file in files:
        assert rewrite(file).encode() == file.read_bytes(), file
