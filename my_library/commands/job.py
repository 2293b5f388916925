"""Go through files without losing any: a bad one is reported, and the others are finished."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any, cast

from allennlp.common import Tqdm
from allennlp.common.file_utils import open_whole
from tqdm import tqdm

from my_library.commands.choice import Notice
from my_library.commands.sharing import distribute
from my_library.commands.work import Work
from my_library.errors import InputError
from my_library.nn.garbage import rare_collections
from my_library.text.listing import printable


def report(message: str) -> None:
    """One line on standard error, above the progress line."""
    tqdm.write(f"allennlp: {printable(message)}", file=sys.stderr)


def incomplete_path(path: Path) -> Path:
    """``NAME.incomplete.EXT``, with a number if that is taken."""
    marks = (f"incomplete-{number}" if number > 1 else "incomplete" for number in count(1))
    paths = (path.with_name(f"{path.stem}.{mark}{path.suffix}") for mark in marks)
    return next(each for each in paths if not each.exists())


class Job:
    """``unit`` is what the progress line counts.

    Nothing is kept of a ``failed`` file. An ``incomplete`` one lacks some of its documents.
    """

    def __init__(
        self, work: Work, files: Sequence[Path], arguments: argparse.Namespace, unit: str
    ) -> None:
        self.work, self.files, self.arguments, self.unit = work, files, arguments, unit
        self.failed: list[Path] = []
        self.incomplete: set[Path] = set()

    @property
    def is_whole(self) -> bool:
        return not (self.failed or self.incomplete)

    def run(self, consume: Callable[[Path, Iterable[Any]], None]) -> None:
        """Hand over each file's results. They end early if the file fails."""
        sources = closing(distribute(self.work, self.files, self.arguments))
        bar = Tqdm.tqdm(unit=f" {self.unit}", leave=False)
        with sources as each_file, bar as progress, rare_collections():
            try:
                for number, (source, file) in enumerate(zip(each_file, self.files, strict=True), 1):
                    name = printable(file.name)
                    progress.set_description_str(f"{name} ({number}/{len(self.files)})")
                    consume(file, self._watch(file, source, progress))
            except BrokenExecutor:
                raise InputError("a worker died, perhaps for lack of memory") from None

    def _watch(self, file: Path, source: Callable[[], Iterable[Any]], progress: Any) -> Iterator:
        is_empty = True
        try:
            for result in source():
                if isinstance(result, Notice):
                    report(result.message)
                    if result.is_error:
                        self.incomplete.add(file)
                else:
                    is_empty = False
                    yield result
                    progress.update()
            if is_empty and file in self.incomplete:
                self.failed.append(file)
        except (InputError, OSError) as error:
            self.fail(file, str(error), printable(file) not in printable(str(error)))

    def fail(self, file: Path, message: str, needs_name: bool = False) -> None:
        report(f"{file}: {message}" if needs_name else message)
        self.failed.append(file)

    def collect(self) -> list[Any]:
        """The results of the files that were read to their end."""
        collected: list[Any] = []

        def keep(file: Path, results: Iterable[Any]) -> None:
            found = list(results)
            if file not in self.failed:
                collected.extend(found)

        self.run(keep)
        return collected

    def write(self, output: IO[str]) -> None:
        """Stream the results. An output file keeps nothing of an input that fails midway."""
        can_undo = output is not sys.stdout and output.seekable()

        def append(file: Path, results: Iterable[str]) -> None:
            start = output.tell() if can_undo else 0
            output.writelines(results)
            if can_undo and file in self.failed:
                output.truncate(output.seek(start))

        self.run(append)

    @contextmanager
    def output(self, path: Path | None) -> Iterator[IO[str]]:
        """Where results go. After a failure, an earlier file stays and the exit status is 1."""
        if path is None:
            yield sys.stdout
        else:
            with open_whole(path, self.files, lambda: self._final_path(path)) as file:
                yield cast(IO[str], file)
        if not self.is_whole:
            sys.exit(1)

    def _final_path(self, path: Path) -> Path:
        if len(self.failed) == len(self.files):
            sys.exit(1)
        if not self.is_whole and path.exists():
            path = incomplete_path(path)
            report(f"the earlier output is kept; the good files are in {path}")
        return path
