"""The paper's inputs and its EventSeg baseline."""

import pytest
import spacy
import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model

from my_library import Document, InputError
from my_library.subevents import contexts
from my_library.subevents.constraint_learning import count_configurations, fit
from my_library.subevents.layout import lay_out
from my_library.subevents.reader import Example, read_examples
from my_library.subevents.records import with_events
from tests.support import ARTICLES, ENGLISH, ROOT

TEXT = "Rain fell. Nobody cared. The dam burst and the flood began."
DOCUMENT = Document.from_text(TEXT)


@pytest.fixture
def tagger(monkeypatch):
    """A stand-in for spaCy's model, which knows one verb and one noun."""
    nlp = spacy.blank("en")
    for word, tag in {"fell": "VERB", "flood": "NOUN"}.items():
        ruler = nlp.get_pipe("tags") if nlp.pipe_names else nlp.add_pipe("attribute_ruler", "tags")
        ruler.add([[{"ORTH": word}]], {"POS": tag})
    monkeypatch.setattr(contexts, "load_tagger", lambda: nlp)


def events_of(*triggers):
    spans = [{"start": (at := TEXT.index(each)), "end": at + len(each)} for each in triggers]
    return with_events(DOCUMENT, {"events": spans}).events


def build(name, encoder):
    config = Params.from_file(ROOT / "training_config" / "subevents" / f"{name}.jsonnet")
    model = config.as_dict(quiet=True)["model"]
    model["word_encoder"] |= {"model_name": encoder, "layers": [2], "revision": None}
    built = Model.from_params(Params(model), vocab=Vocabulary())
    if rectifier := getattr(built, "constraints", None):
        fit(rectifier, count_configurations(read_examples(ARTICLES, ENGLISH), True) > 0)
    return built


def test_an_event_is_encoded_with_its_own_and_its_partners_sentence():
    seen = []

    def encode(texts):
        """A word's vector is its position and the length of its text."""
        seen.extend(map(" ".join, texts))
        return torch.tensor([[[at, len(each)] for at in range(20)] for each in texts]).float()

    vectors = contexts.encode_sentence_pairs(
        encode, lay_out(DOCUMENT, ENGLISH), events_of("fell", "burst", "flood")
    )
    last = "The dam burst and the flood began ."
    assert seen == ["Rain fell .", f"Rain fell . {last}", last]
    assert vectors.tolist() == [
        [[1, 3], [1, 11], [1, 11]],
        [[5, 11], [2, 8], [2, 8]],
        [[8, 11], [5, 8], [5, 8]],
    ]


def test_parts_of_speech(tagger):
    tags = contexts.parts_of_speech(lay_out(DOCUMENT, ENGLISH), events_of("fell", "flood"))
    assert tags.shape == (2, 18)
    assert [contexts.UPOS[at] for at in tags.argmax(dim=1)] == ["VERB", "NOUN"]


def test_a_missing_tagger_is_named(monkeypatch):
    monkeypatch.setattr(spacy.util, "is_package", lambda _: False)
    with pytest.raises(InputError, match="spacy download en_core_web_sm"):
        contexts.load_tagger.__wrapped__()


def test_the_papers_model_has_nothing_of_ours(tiny_encoder):
    model = build("hieve_paper", tiny_encoder).eval()
    assert (model.triggers, model.size_exponent, model.neighbour_share) == (None, 0, 0)
    with pytest.raises(InputError, match="has not learned to find events"):
        model([["Rain"]], [Example(with_events(DOCUMENT), lay_out(DOCUMENT, ENGLISH))])


@pytest.mark.parametrize(
    ("name", "score"), [("hieve_paper", "f1"), ("cross_segment", "segment_f1")]
)
def test_the_model_learns_a_document(tiny_encoder, tagger, name, score):
    torch.manual_seed(0)
    model, example = build(name, tiny_encoder), list(read_examples(ARTICLES, ENGLISH))[1]
    example = example._replace(gold=example.gold._replace(boundaries=[0]))
    inputs = [[token.form for token in example.layout.tokens]], [example]
    optimizer = torch.optim.Adam([each for each in model.parameters() if each.requires_grad], 0.005)
    for _ in range(160):
        optimizer.zero_grad()
        model.train()(*inputs)["loss"].backward()
        optimizer.step()
    model.eval()(*inputs)
    assert model.get_metrics()[score] > 0.7
