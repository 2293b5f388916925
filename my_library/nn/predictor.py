"""What all our predictors have in common: documents in, typed records out."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import torch
from allennlp.common import JsonDict
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.models.archival import NAMED_ARCHIVES, load_archive
from allennlp.predictors import Predictor
from more_itertools import constrained_batches

from my_library.drawable import DrawableList
from my_library.errors import InputError
from my_library.nn.garbage import rare_collections
from my_library.nn.reader import TextReader
from my_library.nn.words import batch_by_length
from my_library.text.documents import Document
from my_library.text.files import check_characters, read_lines
from my_library.text.languages import Language
from my_library.text.readers import File
from my_library.text.readers.json import JsonReader

Result = TypeVar("Result")
Text = Document | str

_CHARACTERS_AT_ONCE = 300_000
_LINES_AT_ONCE = 256
_MAX_NESTING = 100
_TOO_DEEP = f"the JSON is nested too deeply: the limit is {_MAX_NESTING} levels"


class TextPredictor(Predictor, Generic[Result]):
    """Call it on a document or a string, or ``pipe`` many through it."""

    _dataset_reader: TextReader
    words_per_batch = 4000

    def __init__(
        self, model: Model, dataset_reader: DatasetReader, mixed_precision: bool = False
    ) -> None:
        super().__init__(model, dataset_reader)
        if mixed_precision and self.cuda_device < 0:
            raise InputError("mixed precision needs a GPU: choose one with the CUDA device option")
        self.mixed_precision = mixed_precision

    @property
    def default_batch_size(self) -> int:
        """Batches would pass by a subclass's own ``predict_json`` or ``predict_instance``."""
        names = ("predict_json", "predict_instance")
        is_ours = all(getattr(type(self), name) is getattr(TextPredictor, name) for name in names)
        return _LINES_AT_ONCE if is_ours else 1

    @property
    def language(self) -> Language:
        return self._dataset_reader.language

    def __call__(self, text: Text) -> Result:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[Text]) -> Iterator[Result]:
        """One result for each text, in order. Texts are read as they are needed."""
        if isinstance(texts, Text):
            raise TypeError("pipe() takes many texts: call the predictor itself on one")
        for batch in constrained_batches(
            map(to_document, texts),
            _CHARACTERS_AT_ONCE,
            get_len=lambda document: len(document.text) + 1,
            strict=False,
        ):
            with rare_collections():
                results = self._predict(batch)
            yield from results

    def stream(self, documents: Sequence[Document]) -> Iterator[tuple[int, Any]]:
        """The records of some documents as they are finished, each with its document's index."""
        raise NotImplementedError

    def _predict(self, documents: Sequence[Document]) -> list[Result]:
        """By default, a result is the list of a document's records."""
        results: list[Any] = [DrawableList() for _ in documents]
        for index, record in self.stream(documents):
            results[index].append(record)
        return results

    @classmethod
    def evaluated(cls, model: Any, batch: dict[str, Any], output: dict[str, Any]) -> list[JsonDict]:
        """For each instance of a batch, what ``predict`` gives, made from the model's output."""
        raise NotImplementedError

    @staticmethod
    def _to_json(result: Any) -> JsonDict:
        return {"sentences": [record.to_json() for record in result]}

    def _run_model(self, instances: Sequence[Instance], run: Callable[..., list[Any]]) -> list[Any]:
        """What ``run`` makes of each instance's fields, which it gets in batches of like length."""
        results: dict[int, Any] = {}
        lengths = [len(instance["words"]) for instance in instances]
        for indices in batch_by_length(lengths, self.words_per_batch):
            # Readers give a predictor plain words and records, so nothing is padded or moved.
            fields = [instances[at].fields for at in indices]
            inputs = {name: [each[name].as_tensor({}) for each in fields] for name in fields[0]}
            with torch.inference_mode(), torch.autocast("cuda", enabled=self.mixed_precision):
                results.update(zip(indices, run(**inputs), strict=True))
        return [results[at] for at in range(len(instances))]

    def read_lines(self, input_file: str) -> Iterator[str]:
        return iter(read_lines(cached_path(input_file) if "://" in input_file else input_file))

    def load_line(self, line: str) -> JsonDict:
        record = load_json(line)
        _check_record(record)  # Refused here, where the line is known.
        return record

    def dump_line(self, outputs: JsonDict) -> str:
        return json.dumps(outputs, ensure_ascii=False) + "\n"

    def predict(self, text: Text) -> JsonDict:
        """The result as JSON, as ``allennlp predict`` gives it."""
        return self.predict_json(text if isinstance(text, Document) else {"text": text})

    def predict_json(self, inputs: JsonDict | Text) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: Sequence[JsonDict | Text]) -> list[JsonDict]:
        texts = (each if isinstance(each, Text) else from_record(each) for each in inputs)
        with rare_collections():
            return list(map(self._to_json, self.pipe(texts)))

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]


def to_document(text: Text) -> Document:
    """A string is plain text."""
    if not isinstance(text, Text):
        raise TypeError(f"expected a string or a Document, but got {type(text).__name__}")
    return Document.from_text(text) if isinstance(text, str) else text


def load_json(line: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f'expected JSON such as {{"text": "..."}}: {error.msg}') from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError:
        raise InputError("the JSON holds a number with too many digits") from None


def from_record(record: Any, lines: str = "auto", language: str | None = None) -> Document:
    """The document of a JSON object that comes from no file."""
    _check_record(record)
    file = File("", b"", lines, language=language)
    return replace(JsonReader().read_record(dict(record), "", file), source=None)


def _check_record(record: Any) -> None:
    if not isinstance(record, Mapping) or not isinstance(record.get("text"), str):
        raise InputError('expected a JSON object with a string under "text"')
    _check_value(record, _MAX_NESTING)


def _check_value(value: Any, levels: int) -> None:
    if not levels:
        raise InputError(_TOO_DEEP)
    if isinstance(value, Mapping | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            _check_value(each, levels - 1)
    elif isinstance(value, str):
        check_characters(value)


Kind = TypeVar("Kind", bound=Predictor)


def load_predictor(
    name_or_path: str | Path, kind: type[Kind], cuda_device: int = -1, **options: Any
) -> Kind:
    """The predictor of a bundled model or an archive, which must be of the given ``kind``."""
    name = str(name_or_path)
    if name not in NAMED_ARCHIVES and "://" not in name and not Path(name).exists():
        raise InputError(f"{name} is neither a file nor one of {', '.join(NAMED_ARCHIVES)}")
    try:
        archive = load_archive(name, cuda_device)
    except ConfigurationError as error:
        raise InputError(str(error)) from error
    task = archive.model.default_predictor
    if not issubclass(Predictor.resolve_class_name(task)[0] if task else Predictor, kind):
        model_type = archive.config["model"]["type"]
        raise InputError(f"{name} is a model for another task: its type is {model_type}")
    return cast(Kind, Predictor.from_archive(archive, extra_args=options))
