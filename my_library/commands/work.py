"""What a command does with each file: in this process, in several, or on a Ray cluster."""

import argparse
import json
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from allennlp.common.checks import ConfigurationError

from my_library.commands.choice import (
    PREDICTORS,
    Analyse,
    Notice,
    analyse_by_language,
    choose_model,
    stream,
)
from my_library.commands.pools import on_processes, on_ray
from my_library.errors import InputError
from my_library.nn.garbage import rare_collections
from my_library.nn.predictor import TextPredictor, load_predictor
from my_library.text.documents import Document
from my_library.text.files import read_data
from my_library.text.readers import read_bytes

_FILES_AHEAD_PER_WORKER = 4
_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"))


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

    Without a ``model``, each document gets that of its language. ``options``, for
    ``load_predictor``, are JSON, so that a worker can tell work it has seen.
    """

    task: str
    model: str | None
    options: str
    analyse: Callable[["Work", Path], Iterable[Any]]
    render: Callable[[Any], str] | None = None
    reading: Reading = Reading()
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

    def __call__(self, file: Path) -> Iterator[Any]:
        """The results, and any ``Notice`` among them."""
        for record in self.analyse(self, file):
            yield self.render(record) if self.render and not isinstance(record, Notice) else record

    def with_options(self, **changes: Any) -> "Work":
        """A copy, which leaves the loaded models behind."""
        return replace(self, options=json.dumps(json.loads(self.options) | changes))


def distribute(
    work: Work, files: Sequence[Path], arguments: argparse.Namespace
) -> Generator[Callable[[], Iterable[Any]], None, None]:
    """For each file in order, a function that gives its results or raises its error."""
    sent, size = work.with_options(), min(arguments.workers, len(files))
    if needs_gpu := bool(arguments.ray) and arguments.cuda_device >= 0:
        # A task sees only the GPU that Ray gives it, and this machine may have none.
        sent = work.with_options(cuda_device=0)
        work = work.with_options(cuda_device=-1, mixed_precision=False)
    work.check()
    if not arguments.ray and size <= 1:
        yield from (partial(work, file) for file in files)
        return
    task = partial(_run_in_worker, sent, Path.cwd())
    pool = on_ray(task, arguments.ray, needs_gpu) if arguments.ray else on_processes(task, size)
    with pool as (submit, num_workers):
        pending: deque[Callable[[], Iterable[Any]]] = deque()
        for file in files:
            # Only this process can read its standard input or a pipe.
            is_shared = str(file) != "-" and file.is_file() and file.parent not in _STREAM_FOLDERS
            pending.append(partial(_unwrap, submit(file)) if is_shared else partial(work, file))
            if len(pending) > _FILES_AHEAD_PER_WORKER * num_workers:
                yield pending.popleft()
        yield from pending


@lru_cache(maxsize=1)
def _first_copy(work: Work) -> Work:
    """It has loaded its models already."""
    return work


def _run_in_worker(work: Work, folder: Path, file: Path) -> list[Any] | str | ModelError:
    """The results, or the message of an error in the input."""
    try:
        os.chdir(folder)
        with rare_collections():
            return list(_first_copy(work)(file))
    except ModelError as error:
        return ModelError(str(error))
    except (ConfigurationError, OSError) as error:
        return str(error)


def _unwrap(wait: Callable[[], Any]) -> list[Any]:
    if isinstance(results := wait(), str):
        raise InputError(results)
    if isinstance(results, ModelError):
        raise results
    return results
