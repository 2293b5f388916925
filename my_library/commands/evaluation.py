"""``allennlp evaluate --predictions-output-file``: for our models, the records of ``predict``."""

import json
from copy import copy
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import TensorField
from allennlp.evaluation import Evaluator, SimpleEvaluator
from allennlp.evaluation.serializers.serializers import Serializer, SimpleSerializer
from allennlp.models import Model
from allennlp.predictors import Predictor

from my_library.nn.model import ScoredModel
from my_library.nn.predictor import TextPredictor
from my_library.subevents.constraint_learning import ConstraintPredictor


class _RecordSerializer(Serializer):
    """One line for each instance."""

    def __init__(self, model: Model, kind: type[TextPredictor]) -> None:
        self.model, self.kind = model, kind

    def __call__(self, batch: dict[str, Any], output: dict[str, Any], *_: Any, **__: Any) -> str:  # type: ignore[override]
        return "\n".join(map(json.dumps, self.kind.evaluated(self.model, batch, output)))


class _ConstraintSerializer(Serializer):
    def __init__(self, model: Model) -> None:
        self.predictor = ConstraintPredictor(model, DatasetReader())

    def __call__(self, batch: dict[str, Any], *_: Any, **__: Any) -> str:  # type: ignore[override]
        """Without their labels, the triples are not counted again."""
        instances = [Instance({"triple": TensorField(each)}) for each in batch["triple"]]
        return "\n".join(map(json.dumps, self.predictor.predict_batch_instance(instances)))


@Evaluator.register("simple", exist_ok=True)
class RecordEvaluator(SimpleEvaluator):
    """Takes the place of the default, since stored archives name no evaluator.

    Other models, and a config with a serializer of its own, are evaluated as before.
    """

    def __call__(self, model: Model, *arguments: Any, **options: Any) -> Any:
        evaluator = copy(self)
        is_ours = isinstance(model, ScoredModel) and type(self.batch_serializer) is SimpleSerializer
        if is_ours and model.default_predictor:
            kind, _ = Predictor.resolve_class_name(model.default_predictor)
            if issubclass(kind, TextPredictor):
                evaluator.batch_serializer = _RecordSerializer(model, kind)
            elif kind is ConstraintPredictor:
                evaluator.batch_serializer = _ConstraintSerializer(model)
        return SimpleEvaluator.__call__(evaluator, model, *arguments, **options)
