"""Learn the constraints: as a model of their own, or when a joint model begins to train."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch
from allennlp.common import JsonDict
from allennlp.data import DatasetReader, Instance, Vocabulary
from allennlp.data.fields import TensorField
from allennlp.models import Model
from allennlp.predictors import Predictor
from allennlp.training import GradientDescentTrainer, TrainerCallback
from torch import Tensor

from my_library.errors import InputError
from my_library.nn.fields import get_record
from my_library.nn.model import ScoredModel
from my_library.nn.reader import TextReader
from my_library.subevents.constraints import (
    Rectifier,
    choose_triples,
    code_vectors,
    configurations,
    gather_triples,
    pair_vectors,
)
from my_library.subevents.documents import RELATIONS
from my_library.subevents.reader import Example, read_examples
from my_library.text import version_1
from my_library.text.languages import Language

# The authors thin out triples that are mostly NoRel, by the sum of their three label indices.
_KEPT = torch.tensor([1.0] * 7 + [0.1, 0.1, 0.0001], dtype=torch.float64)
_MAX_TRIPLES = 2_000_000
_STEPS = 3000


def count_configurations(examples: Iterable[Example], use_segments: bool) -> Tensor:
    """How often each of ``configurations`` is among the rows that the paper samples."""
    counts = torch.zeros([4 + 4 * use_segments] * 3, dtype=torch.float64)
    for _, _, gold in examples:
        if gold and not {"links", "subevents"} & gold.ignored:
            pairs = gold.relations + 4 * gold.same_segment * use_segments
            triples = gather_triples(pairs, choose_triples(len(pairs), _MAX_TRIPLES))
            counts.index_put_(tuple(triples.T), _KEPT[(triples % 4).sum(1)], accumulate=True)
    return counts.flatten()


def fit(rectifier: Rectifier, is_legal: Tensor) -> None:
    """Learn from all configurations at once, and freeze the result."""
    device = rectifier.subsets.device
    triples = code_vectors(configurations(rectifier.use_segments)).to(device)
    # Few configurations are legal. Unless they weigh as much as the rest, all come out illegal.
    targets = is_legal.to(triples)
    balance = (1 - targets).sum() / targets.sum().clamp(min=1)
    loss = torch.nn.BCEWithLogitsLoss(pos_weight=balance)
    optimizer = torch.optim.Adam(rectifier.requires_grad_().parameters(), lr=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.02, total_steps=_STEPS)
    for _ in range(_STEPS):
        loss(rectifier(triples), targets).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    rectifier.requires_grad_(False).is_learned = True


@TrainerCallback.register("learn_constraints")
class LearnConstraints(TrainerCallback):
    """Before the first epoch, a joint model's constraints learn from its own training data."""

    def on_start(self, trainer: GradientDescentTrainer, is_primary: bool = True, **_: Any) -> None:
        super().on_start(trainer, is_primary)
        examples = [get_record(each, "example") for each in trainer.data_loader.iter_instances()]
        for module in trainer.model.modules():
            if isinstance(module, Rectifier) and not module.is_learned:
                counts = count_configurations(examples, module.use_segments)
                counts = counts.to(module.subsets.device)
                if torch.distributed.is_initialized():
                    torch.distributed.all_reduce(counts)
                fit(module, counts > 0)


@DatasetReader.register("event_triples")
class TripleReader(TextReader):
    """One instance for each way to label three pairs: 512, or 64 without segments.

    A configuration is legal if it occurs in the documents. Its ``weight`` is its share of the rows
    that the paper samples: half of them real triples, and half unseen configurations.
    """

    def __init__(
        self, use_segments: bool = True, language: Language | None = None, **kwargs: Any
    ) -> None:
        super().__init__(language or version_1.language("en"), **kwargs)
        self.use_segments = use_segments

    def _read(self, file_path: Any) -> Iterator[Instance]:
        counts = count_configurations(read_examples(file_path, self.language), self.use_segments)
        if not counts.any():
            raise InputError(f"{file_path}: no document has three events")
        num_unseen = int((counts == 0).sum())
        shares = (counts / counts.sum()).tolist()
        for codes, share in zip(configurations(self.use_segments).tolist(), shares, strict=True):
            instance = self.text_to_instance([c % 4 for c in codes], [c // 4 for c in codes])
            instance.add_field("is_legal", TensorField(torch.tensor(share > 0)))
            instance.add_field("weight", TensorField(torch.tensor((share or 1 / num_unseen) / 2)))
            yield instance

    def text_to_instance(self, relations: Sequence[int], same_segment: Sequence[int]) -> Instance:  # type: ignore[override]
        triple = pair_vectors(torch.tensor(relations), torch.tensor(same_segment))
        return Instance({"triple": TensorField(triple)})


@Model.register("rectifier")
class ConstraintLearner(ScoredModel):
    """``accuracy`` is over the paper's sample, and ``configuration_accuracy`` counts each once.

    Training gives every configuration the same weight, since a rare one is as legal as any other.
    """

    default_predictor = "constraints"

    def __init__(self, vocab: Vocabulary, rectifier: Rectifier, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.rectifier = rectifier

    def forward(  # type: ignore[override]
        self, triple: Tensor, is_legal: Tensor | None = None, weight: Tensor | None = None
    ) -> dict[str, Tensor]:
        logits = self.rectifier(triple)
        output = {"probability": logits.sigmoid(), "violations": self.rectifier.violations(triple)}
        if is_legal is not None and weight is not None:
            output["loss"] = torch.nn.functional.binary_cross_entropy_with_logits(
                logits, is_legal.float()
            )
            is_right = (logits > 0) == is_legal
            self.scores.add_accuracy("accuracy", float(weight[is_right].sum()), float(weight.sum()))
            self.scores.add_accuracy("configuration_accuracy", int(is_right.sum()), len(is_right))
        return output


@Predictor.register("constraints")
class ConstraintPredictor(Predictor):
    """Judges ``{"relations": [ij, jk, ik], "same_segment": [ij, jk, ik]}``, with the reasons."""

    _model: ConstraintLearner

    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        match json_dict:
            case {"relations": [_, _, _] as names} if all(name in RELATIONS for name in names):
                same = json_dict.get("same_segment", [True] * 3)
                if isinstance(same, list) and [type(each) for each in same] == [bool] * 3:
                    return self._dataset_reader.text_to_instance(
                        list(map(RELATIONS.index, names)), same
                    )
        raise InputError(
            f'expected three "relations" out of {", ".join(RELATIONS)}, and three booleans as '
            f'"same_segment", but got {json_dict}'
        )

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        inequalities = self._model.rectifier.describe()
        return [
            {
                "legal": output["probability"] > 0.5,
                "probability": output["probability"],
                "violated": [
                    a for a, by in zip(inequalities, output["violations"], strict=True) if by
                ],
            }
            for output in super().predict_batch_instance(instances)
        ]
