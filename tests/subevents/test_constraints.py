import shutil
from itertools import product

import pytest
import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model

import my_library
from my_library import InputError
from my_library.subevents.constraints import Rectifier, choose_triples, gather_triples, pair_vectors
from my_library.subevents.documents import NO_REL, PARENT_CHILD
from my_library.subevents.reader import read_examples
from tests.support import ARTICLES, ENGLISH


def triple(*relations):
    return pair_vectors(torch.tensor(relations), torch.ones(3))


@pytest.fixture(scope="module")
def learned(trained):
    return Rectifier(pretrained_file=str(trained("constraints")))


def test_the_feature_has_the_papers_size():
    assert [Rectifier(use_segments=z).inequalities.weight.shape for z in (True, False)] == [
        (10, 42),
        (10, 24),
    ]


def test_an_intransitive_triple_costs_more_than_a_legal_one(learned):
    legal = learned.loss(triple(PARENT_CHILD, PARENT_CHILD, PARENT_CHILD))
    assert 0.313 < legal < learned.loss(triple(PARENT_CHILD, PARENT_CHILD, NO_REL)) - 0.1


@pytest.mark.parametrize("scorer", ["two_pass", "paper"])
def test_the_constraint_loss_alone_sends_gradient_into_the_classifier(
    trained, tiny_encoder, scorer
):
    torch.manual_seed(0)
    config = {
        "type": "joint_subevents",
        "word_encoder": {"type": "transformer", "model_name": tiny_encoder, "layers": [1]},
        "scorer": scorer,
        "constraints": {"pretrained_file": str(trained("constraints"))},
        "relation_weight": 0,
        "segment_weight": 0,
    }
    example = list(read_examples(ARTICLES, ENGLISH))[1]
    words = [[token.form for token in example.layout.tokens]]
    sizes = []
    for weight in (0, 1):
        model = Model.from_params(
            Params(config | {"constraint_weight": weight}).duplicate(), vocab=Vocabulary()
        )
        model(words, [example])["loss"].backward()
        sizes.append([each.grad.abs().sum() for each in model.scorers.parameters()])
        assert all(each.grad is None for each in model.constraints.parameters())
    assert not any(sizes[0]) and all(sizes[1])


def test_printed_inequalities_are_the_learned_ones(learned):
    for relations in product(range(4), repeat=3):
        values = [*triple(*relations).flatten().tolist(), 1]
        for text, violation in zip(
            learned.describe(), learned.violations(triple(*relations)), strict=True
        ):
            total = sum(float(w) * x for w, x in zip(text.split()[:-2:2], values, strict=True))
            assert max(total, 0) == pytest.approx(violation.item(), abs=0.04)


def test_triples_are_in_text_order():
    pairs = torch.arange(9).view(3, 3)
    assert gather_triples(pairs, choose_triples(3, 10)).tolist() == [[1, 5, 2]]
    sample = choose_triples(500, 100)
    assert 90 < len(sample) <= 100 and (sample.diff() > 0).all()


def test_the_joint_archive_holds_its_constraints(trained, learned, tmp_path):
    archive, constraints = trained("subevents"), trained("constraints")
    shutil.move(constraints, tmp_path / "away")
    try:
        model = my_library.load(archive)._model
    finally:
        shutil.move(tmp_path / "away", constraints)
    assert model.constraints.describe() == learned.describe()


def test_missing_or_unfit_constraints(trained, tmp_path):
    with pytest.raises(InputError, match="train the constraints first"):
        Rectifier(pretrained_file=str(tmp_path / "model.tar.gz"))
    with pytest.raises(InputError, match="no 10 constraints over 24 features"):
        Rectifier(use_segments=False, pretrained_file=str(trained("constraints")))
