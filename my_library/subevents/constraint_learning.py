"""The reader, model and predictor with which ``allennlp train`` learns the constraints."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import torch
from allennlp.common import JsonDict
from allennlp.data import DatasetReader, Instance, Vocabulary
from allennlp.data.fields import TensorField
from allennlp.models import Model
from allennlp.predictors import Predictor
from torch import Tensor

from my_library.errors import InputError
from my_library.nn.model import ScoredModel
from my_library.nn.reader import TextReader
from my_library.subevents.constraints import Rectifier, choose_triples, gather_triples, pair_vectors
from my_library.subevents.documents import RELATIONS
from my_library.subevents.reader import read_examples
from my_library.text import version_1
from my_library.text.languages import Language

# The authors thin out triples that are mostly NoRel, by the sum of their three label indices.
_KEPT = torch.tensor([1.0] * 7 + [0.1, 0.1, 0.0001], dtype=torch.float64)
_MAX_TRIPLES = 2_000_000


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
        # Shape: (8, 8, 8), where a pair's code is its relation + 4 z
        counts = torch.zeros(8, 8, 8, dtype=torch.float64)
        for _, _, gold in read_examples(file_path, self.language):
            if gold:
                pairs = gold.relations + 4 * gold.same_segment * self.use_segments
                triples = gather_triples(pairs, choose_triples(len(pairs), _MAX_TRIPLES))
                counts.index_put_(tuple(triples.T), _KEPT[(triples % 4).sum(1)], accumulate=True)
        if not counts.any():
            raise InputError(f"{file_path}: no document has three events")
        configurations = list(product(range(8 if self.use_segments else 4), repeat=3))
        num_unseen = len(configurations) - int(counts.count_nonzero())
        for codes in configurations:
            share = float(counts[codes] / counts.sum())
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
