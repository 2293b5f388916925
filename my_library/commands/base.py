"""What the file commands share: their options, and going through files without losing any."""

import argparse
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import TextIOBase
from pathlib import Path
from typing import IO, Any

from allennlp.commands.subcommand import Subcommand
from allennlp.common import Tqdm
from allennlp.common.file_utils import open_whole

from my_library.errors import InputError
from my_library.text.files import list_files


class Command(Subcommand):
    """A subcommand whose help is the docstring of its class, followed by ``example``."""

    example: str

    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = parser.add_parser(
            self.name,
            help=self.__doc__,
            description=self.__doc__,
            epilog=f"example:\n  allennlp {self.name} {self.example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.add_arguments(subparser)
        subparser.add_argument("--cuda-device", type=int, default=-1, help="id of the GPU to use")
        subparser.set_defaults(func=self.run)
        return subparser

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        raise NotImplementedError

    def run(self, arguments: argparse.Namespace) -> None:
        raise NotImplementedError


def add_file_arguments(parser: argparse.ArgumentParser, model: str, formats: Sequence[str]) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, or - for stdin")
    parser.add_argument("--model", default=model, help="a bundled model or an archive")
    parser.add_argument("--format", choices=formats, default=formats[0], help="the output format")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write here, not to stdout"
    )


def find_inputs(inputs: Iterable[str | Path], suffixes: Collection[str]) -> list[Path]:
    """The files to read. All are checked before a model is loaded."""
    paths = list(map(Path, inputs))
    if missing := [path for path in paths if str(path) != "-" and not path.exists()]:
        raise InputError(f"{missing[0]}: no such file or folder")
    return list(dict.fromkeys(file for path in paths for file in list_files(path, suffixes)))


class Job:
    """Works through files. A bad one is reported, and the others are finished."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.files = files
        self.failed: list[Path] = []

    def records(
        self, analyse: Callable[[Path], Iterable[Any]], unit: str
    ) -> Iterator[tuple[Path, Any]]:
        with Tqdm.tqdm(unit=f" {unit}", leave=False) as progress:
            for number, file in enumerate(self.files, start=1):
                progress.set_description_str(f"{file.name} ({number}/{len(self.files)})")
                try:
                    for record in analyse(file):
                        yield file, record
                        progress.update()
                except (InputError, OSError) as error:
                    place = "" if str(file) in str(error) else f"{file}: "
                    progress.write(f"allennlp: {place}{error}", file=sys.stderr)
                    self.failed.append(file)

    def collect(self, analyse: Callable[[Path], Iterable[Any]], unit: str) -> list[Any]:
        """The records of the files that were read to their end."""
        records = list(self.records(analyse, unit))
        return [record for file, record in records if file not in self.failed]

    @contextmanager
    def output(self, path: Path | None) -> Iterator[IO[str] | TextIOBase]:
        """Where results go. After a failure, an earlier file stays and the exit status is 1."""
        if path is None:
            yield sys.stdout
        else:
            with open_whole(path, self.files, lambda: self._final_path(path)) as file:
                yield file
        if self.failed:
            sys.exit(1)

    def _final_path(self, path: Path) -> Path:
        if len(self.failed) == len(self.files):
            sys.exit(1)
        if self.failed and path.exists():
            path = path.with_name(f"{path.stem}.incomplete{path.suffix}")
            print(
                f"allennlp: the earlier output is kept; the good files are in {path}",
                file=sys.stderr,
            )
        return path
