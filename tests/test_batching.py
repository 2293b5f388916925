"""A text gets the same result alone, in a batch, and from a reloaded model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import my_library
from tests.support import ROOT, STORY, texts

TEXTS = [
    *STORY.read_text().split("\n\n"),
    "",
    "...",
    (ROOT / "examples" / "article.txt").read_text(),
]


@pytest.mark.parametrize("name", ["rnng", "shift_reduce", "pcfg", "parser", "subevents"])
def test_alone_or_batched(trained, name):
    predictor, reloaded = (my_library.load(trained(name)) for _ in range(2))
    assert list(predictor.pipe(TEXTS)) == [reloaded(text) for text in TEXTS]


@settings(max_examples=40)
@given(st.lists(texts, max_size=4))
def test_any_texts_alone_or_batched(segmenter, batch):
    assert list(segmenter.pipe(batch)) == [segmenter(text) for text in batch]


def test_pipe_reads_lazily(rules):
    def endless():
        while True:
            yield "Es schneit. " * 1000

    assert len(next(rules.pipe(endless()))) == 1000


def test_wrong_input_types_are_named(rules):
    with pytest.raises(TypeError, match="many texts"):
        next(rules.pipe("ein Text"))
    with pytest.raises(TypeError, match="bytes"):
        rules(b"ein Text")
