"""What a command does with each file: in this process, in several, or on a Ray cluster."""

import argparse
import json
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from allennlp.common.checks import ConfigurationError

from my_library.commands.pools import on_processes, on_ray
from my_library.errors import InputError
from my_library.nn.garbage import rare_collections
from my_library.nn.predictor import TextPredictor, load_predictor

_FILES_AHEAD_PER_WORKER = 4
_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"))


@dataclass(frozen=True)
class Work:
    """``analyse`` gives a file's records, and ``render``, if there is one, each record's text.

    ``options``, for ``load_predictor``, are JSON, so that a worker can tell work it has seen.
    """

    kind: type[TextPredictor]
    model: str
    options: str
    analyse: Callable[[Any, Path], Iterable[Any]]
    render: Callable[[Any], str] | None

    @cached_property
    def predictor(self) -> TextPredictor:
        return load_predictor(self.model, self.kind, **json.loads(self.options))

    def __call__(self, file: Path) -> Iterable[Any]:
        records = self.analyse(self.predictor, file)
        return map(self.render, records) if self.render else records

    def with_options(self, **changes: Any) -> "Work":
        """A copy, which leaves the loaded model behind."""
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
    # A bad model is reported once, not for each file.
    _ = work.predictor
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
    """It has loaded its model already."""
    return work


def _run_in_worker(work: Work, folder: Path, file: Path) -> list[Any] | str:
    """The results, or the message of an error in the input."""
    try:
        os.chdir(folder)
        with rare_collections():
            return list(_first_copy(work)(file))
    except (ConfigurationError, OSError) as error:
        return str(error)


def _unwrap(wait: Callable[[], Any]) -> list[Any]:
    if isinstance(results := wait(), str):
        raise InputError(results)
    return results
