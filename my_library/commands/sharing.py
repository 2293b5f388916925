"""Share files, or the parts of a large one, among processes or on a Ray cluster."""

import argparse
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import lru_cache, partial
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from allennlp.common.checks import ConfigurationError
from more_itertools import spy

from my_library.commands.pools import can_fork, on_processes, on_ray
from my_library.commands.work import ModelError, Work
from my_library.errors import InputError
from my_library.nn.garbage import rare_collections

_AHEAD_PER_WORKER = 4
_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"))
# The size from which a file repays the start of workers: copies of this process, or new ones.
_BYTES_TO_FORK, _BYTES_TO_SPAWN = 100_000, 3_000_000
# Each worker tokenises all of a divided file, since a quotation may begin anywhere before its part.
_COST_OF_DIVIDING = 1.2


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
    forks = not arguments.ray and arguments.cuda_device < 0 and can_fork(arguments.workers)
    large = _to_divide(work, files, arguments.workers, forks)
    if large or not arguments.ray and size <= 1:
        for file in files:
            if file in large:
                with closing(_in_parts(work, file, arguments.workers, forks)) as results:
                    yield partial(work.finish, results)
            else:
                yield partial(work, file)
        return
    forks = forks and can_fork(size)
    task = partial(_run_in_worker, work if forks else sent, Path.cwd())
    pool = (
        on_ray(task, arguments.ray, needs_gpu) if arguments.ray else on_processes(task, size, forks)
    )
    with pool as (submit, num_workers):
        pending: deque[Callable[[], Iterable[Any]]] = deque()
        for file in files:
            is_shared = _is_shared(file)
            pending.append(partial(_unwrap, submit(file)) if is_shared else partial(work, file))
            if len(pending) > _AHEAD_PER_WORKER * num_workers:
                yield pending.popleft()
        yield from pending


def _is_shared(file: Path) -> bool:
    """Only this process can read its standard input or a pipe."""
    return str(file) != "-" and file.is_file() and file.parent not in _STREAM_FOLDERS


def _to_divide(work: Work, files: Sequence[Path], workers: int, forks: bool) -> set[Path]:
    """The large files, if to divide them in turn is quicker than a file for each worker.

    Records that are not written out take longer to send than to make.
    """
    if workers == 1 or not (work.gives_parts and work.render):
        return set()
    sizes = {}
    for file in filter(_is_shared, files):
        with suppress(OSError):  # It is reported when the file is read.
            sizes[file] = file.stat().st_size
    least = _BYTES_TO_FORK if forks else _BYTES_TO_SPAWN
    large = {file for file, size in sizes.items() if size >= least}
    side_by_side = max([sum(sizes.values()) / workers, *sizes.values()])
    in_turn = sum(
        size * _COST_OF_DIVIDING / workers if file in large else size
        for file, size in sizes.items()
    )
    return large if in_turn < side_by_side else set()


class _Answer(NamedTuple):
    """What a worker found, and the error that ended it early."""

    results: list[Any]
    error: Exception | None = None

    @classmethod
    def of(cls, results: Iterable[Any]) -> "_Answer":
        found: list[Any] = []
        try:
            with rare_collections():
                found += results
        except (ConfigurationError, OSError) as error:
            kind = ModelError if isinstance(error, ModelError) else InputError
            return cls(found, kind(str(error)))
        return cls(found)

    def replay(self) -> Iterator[Any]:
        yield from self.results
        if self.error:
            raise self.error


@lru_cache(maxsize=1)
def _first_copy(work: Work) -> Work:
    """It has loaded its models already."""
    return work


def _run_in_worker(work: Work, folder: Path, file: Path) -> _Answer:
    def results() -> Iterator[Any]:
        os.chdir(folder)
        yield from _first_copy(work)(file)

    return _Answer.of(results())


def _unwrap(wait: Callable[[], _Answer | str]) -> Iterator[Any]:
    """A string is the reason why there is no answer."""
    if isinstance(answer := wait(), str):
        raise InputError(answer)
    return answer.replay()


def _in_parts(work: Work, file: Path, size: int, forks: bool) -> Generator[Any, None, None]:
    """The parts are those of a run without workers, so the models see the same batches."""
    stamp = _stamp(file)
    first, parts = spy(_parts(work, file, stamp), 2)
    if len(first) < 2:
        yield from chain.from_iterable(parts)
        return
    task = _Picker(work, file, stamp, parts) if forks else _Picker(work.with_options(), file, stamp)
    with on_processes(task, size, forks) as (submit, _):
        numbers = count()
        pending = deque(submit(next(numbers)) for _ in range(_AHEAD_PER_WORKER * size))
        while (answer := pending.popleft()()) is not None:
            pending.append(submit(next(numbers)))
            yield from answer.replay()


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns


def _parts(work: Work, file: Path, stamp: tuple[int, int]) -> Iterator[Iterator[Any]]:
    """An error between two parts is a last part, and so waits for the results before it."""
    try:
        for number, part in enumerate(work.parts(file)):
            if number == 0 and _stamp(file) != stamp:
                raise InputError(f"{file}: changed while it was read")
            yield part
    except (ConfigurationError, OSError) as error:
        yield _Answer([], error).replay()


class _Picker:
    """A worker's way through a file. A copy of the command has its ``parts``; others read anew."""

    def __init__(
        self, work: Work, file: Path, stamp: tuple[int, int], parts: Iterator[Any] | None = None
    ) -> None:
        self.source, self.parts = (work, file, stamp), parts and enumerate(parts)

    def __call__(self, wanted: int) -> _Answer | None:
        """The part of that number, which must be higher than the last, or None after the end."""
        self.parts = self.parts or enumerate(_parts(*self.source))
        with rare_collections():
            return next((_Answer.of(part) for at, part in self.parts if at == wanted), None)
