"""What a command does with each file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from allennlp.common.checks import ConfigurationError

from my_library.commands.choice import (
    PREDICTORS,
    Analyse,
    Divide,
    Notice,
    analyse_by_language,
    choose_model,
    divide_by_language,
    parts,
    stream,
)
from my_library.nn.predictor import TextPredictor, load_predictor
from my_library.text.documents import Document
from my_library.text.files import read_data
from my_library.text.readers import read_bytes


class ModelError(ConfigurationError):
    """A model cannot be loaded. That is no fault of one file, so it ends the command."""


class Reading(NamedTuple):
    """What the user has stated about the files."""

    lines: str = "auto"
    encoding: str | None = None
    language: str | None = None


@dataclass(frozen=True)
class Work:
    """``analyse`` gives a file's records, and ``render``, if there is one, each record's text.

    If it ``gives_parts``, the records come in parts that several processes can share. ``finish``
    then adds to the results what depends on earlier parts.

    Without a ``model``, each document gets that of its language. ``options``, for
    ``load_predictor``, are JSON, so that a worker can tell work it has seen.
    """

    task: str
    model: str | None
    options: str
    analyse: Callable[["Work", Path], Iterable[Any]]
    render: Callable[[Any], str] | None = None
    reading: Reading = Reading()
    gives_parts: bool = False
    finish: Callable[[Iterable[Any]], Iterator[Any]] = iter
    _loaded: dict[str, TextPredictor] = field(default_factory=dict, init=False, compare=False)

    def load(self, name: str) -> TextPredictor:
        if name not in self._loaded:
            try:
                kind, options = PREDICTORS[self.task], json.loads(self.options)
                self._loaded[name] = load_predictor(name, kind, **options)
            except (ConfigurationError, OSError) as error:
                raise ModelError(str(error)) from error
        return self._loaded[name]

    def check(self) -> None:
        """A bad model, or a stated language that has none, is reported before any file."""
        if self.model:
            self.load(self.model)
        elif self.reading.language:
            choose_model(self.task, self.reading.language)

    def read(self, file: Path) -> list[Document]:
        return read_bytes(read_data(file), str(file), **self.reading._asdict())

    def records(self, documents: Sequence[Document], analyse: Analyse = stream) -> Iterator[Any]:
        return analyse_by_language(documents, self.task, self.model, self.load, analyse)

    def divide(self, documents: Sequence[Document], divide: Divide = parts) -> Iterator[Any]:
        return divide_by_language(documents, self.task, self.model, self.load, divide)

    def parts(self, file: Path) -> Iterator[Iterator[Any]]:
        """The unfinished results. A part costs little until it is iterated."""
        found = self.analyse(self, file)
        yield from map(self._render, found if self.gives_parts else [found])

    def _render(self, records: Iterable[Any]) -> Iterator[Any]:
        for record in records:
            yield self.render(record) if self.render and not isinstance(record, Notice) else record

    def __call__(self, file: Path) -> Iterator[Any]:
        """The results, and any ``Notice`` among them."""
        return self.finish(chain.from_iterable(self.parts(file)))

    def with_options(self, **changes: Any) -> "Work":
        """A copy, which leaves the loaded models behind."""
        return replace(self, options=json.dumps(json.loads(self.options) | changes))
