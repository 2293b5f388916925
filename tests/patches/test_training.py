"""Settings of AllenNLP's trainer and data loader that today's torch and Python had broken."""

import shutil

import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.nn.util import clip_grad_norm_

from tests.support import STORY, allennlp


def test_sparse_gradients_are_clipped_as_dense_ones():
    sparse, dense = (torch.nn.Embedding(5, 3, sparse=flag) for flag in (True, False))
    for table in (sparse, dense):
        table(torch.tensor([1, 1, 4])).sum().backward()
    expected = torch.nn.utils.clip_grad_norm_(dense.parameters(), 0.5)
    torch.testing.assert_close(clip_grad_norm_(sparse.parameters(), 0.5), expected)
    torch.testing.assert_close(sparse.weight.grad.to_dense(), dense.weight.grad)


def test_a_run_with_sparse_embeddings_and_a_cosine_schedule_recovers(trained, tmp_path):
    unbroken = trained("biaffine_sparse").parent
    late = shutil.ignore_patterns("*_e[34]_b0.th", "model.tar.gz")
    shutil.copytree(unbroken, tmp_path / "run", ignore=late)
    config = "fixtures/configs/biaffine_sparse.jsonnet"
    allennlp("train", config, "-s", tmp_path / "run", "--recover")
    name = "model_state_e4_b0.th"
    torch.testing.assert_close(torch.load(tmp_path / "run" / name), torch.load(unbroken / name))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_loader_names_a_missing_gpu():
    with pytest.raises(ConfigurationError, match="finds no GPU"):
        MultiProcessDataLoader(DatasetReader(), str(STORY), batch_size=1, cuda_device=0)


@pytest.mark.parametrize("in_memory", [None, pytest.param(4, marks=pytest.mark.processes)])
def test_spawned_workers_load_all_the_data(in_memory):
    reader = DatasetReader.from_params(Params({"type": "segments", "clause_rules": "de"}))
    loader = MultiProcessDataLoader(
        reader,
        str(STORY),
        batch_size=1,
        num_workers=1,
        start_method="spawn",
        max_instances_in_memory=in_memory,
    )
    loader.index_with(Vocabulary())
    assert sum(1 for _ in loader) == len(list(reader.read(STORY))) > 0
