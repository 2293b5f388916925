"""A text gets the same result alone, in a batch, and from a reloaded model."""

from copy import deepcopy

import pytest
import torch
from allennlp.data import Batch
from hypothesis import given, settings
from hypothesis import strategies as st

import my_library
from tests.support import ARTICLES, ROOT, STORY, TREEBANK, texts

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


@pytest.mark.parametrize("name", ["rnng", "parser", "subevents"])
def test_mixed_precision(trained, monkeypatch, name):
    """The CPU's 16-bit mode stands in for a GPU's, in prediction and in a training step."""
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    with pytest.raises(my_library.InputError, match="needs a GPU"):
        my_library.load(trained(name), mixed_precision=True)
    predictor = my_library.load(trained(name))
    data = {"rnng": STORY, "parser": TREEBANK, "subevents": ARTICLES}[name]
    instances = list(predictor._dataset_reader.read(str(data)))
    (batch := Batch(instances)).index_instances(predictor._model.vocab)
    losses, scores = [], []
    for is_mixed in (False, True):
        model = deepcopy(predictor._model)
        torch.manual_seed(0)
        with torch.autocast("cpu", enabled=is_mixed):
            model.eval()(**batch.as_tensor_dict())
            scores.append(model.get_metrics(reset=True)["las" if name == "parser" else "f1"])
            losses.append(model.train()(**batch.as_tensor_dict())["loss"])
    losses[1].backward()
    assert scores[1] == pytest.approx(scores[0], abs=0.15)
    assert losses[1].item() == pytest.approx(losses[0].item(), rel=0.3, abs=0.1)
