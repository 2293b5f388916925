"""What a command does with each file: in this process, in several, or on a Ray cluster."""

import argparse
import json
import logging
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch

from my_library.errors import InputError
from my_library.nn.garbage import rare_collections
from my_library.nn.predictor import TextPredictor, load_predictor

# Starts on a file, and gives a function that waits for its results.
Submit = Callable[[Path], Callable[[], Any]]
_FILES_AHEAD_PER_WORKER = 4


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


def distribute(
    work: Work, files: Sequence[Path], arguments: argparse.Namespace
) -> Generator[Callable[[], Iterable[Any]], None, None]:
    """For each file in order, a function that gives its results or raises its error."""
    if not arguments.ray and min(arguments.workers, len(files)) <= 1:
        yield from (partial(work, file) for file in files)
        return
    # The copy leaves the loaded model behind.
    task = partial(_run_in_worker, replace(work), Path.cwd())
    pool = _on_ray if arguments.ray else _on_processes
    with pool(task, arguments) as (submit, num_workers):
        pending: deque[Callable[[], Iterable[Any]]] = deque()
        for file in files:
            # Only this process can read its standard input or a pipe.
            is_shared = str(file) != "-" and file.is_file() and file.parent != Path("/dev")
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
    except (InputError, OSError) as error:
        return str(error)


def _unwrap(wait: Callable[[], Any]) -> list[Any]:
    if isinstance(results := wait(), str):
        raise InputError(results)
    return results


@contextmanager
def _on_processes(task: Callable, arguments: argparse.Namespace) -> Iterator[tuple[Submit, int]]:
    threads = max(torch.get_num_threads() // arguments.workers, 1)
    pool = ProcessPoolExecutor(
        arguments.workers, get_context("spawn"), torch.set_num_threads, (threads,)
    )
    try:
        yield (lambda file: pool.submit(task, file).result), arguments.workers
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _on_ray(task: Callable, arguments: argparse.Namespace) -> Iterator[tuple[Submit, int]]:
    if not find_spec("ray"):
        raise InputError("--ray needs one more package: pip install ray")
    if arguments.ray == "local":
        raise InputError("--ray takes a running cluster: on one machine, use --workers")
    import ray

    ray.init(arguments.ray, logging_level=logging.ERROR)
    # Ray itself runs a task again if its worker dies.
    remote: Any = ray.remote(num_gpus=int(arguments.cuda_device >= 0))(lambda file: task(file))

    def wait(reference: Any) -> Any:
        try:
            return ray.get(reference)
        except (ray.exceptions.WorkerCrashedError, ray.exceptions.OutOfMemoryError):
            return "its worker died at every try, perhaps for lack of memory"

    try:
        size = int(ray.cluster_resources().get("CPU", 1))
        yield (lambda file: partial(wait, remote.remote(file))), size
    finally:
        ray.shutdown()
