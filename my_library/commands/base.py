"""What the commands share: their options, and finding their files."""

import argparse
import codecs
import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from allennlp.commands.subcommand import Subcommand

from my_library.commands.folders import is_output
from my_library.commands.job import report
from my_library.commands.names import absolute
from my_library.commands.strays import find_results, is_other_data
from my_library.commands.work import Reading, Work
from my_library.errors import InputError
from my_library.text.identify import normalize_code
from my_library.text.lines import LINE_MODES
from my_library.text.listing import sort_out_files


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
        subparser.set_defaults(func=self._start)
        return subparser

    def _start(self, arguments: argparse.Namespace) -> None:
        # torch's CPU kernels are compiled for each shape, and would be kept by the thousand.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
        self.run(arguments)

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        raise NotImplementedError

    def run(self, arguments: argparse.Namespace) -> None:
        raise NotImplementedError


def add_file_arguments(parser: argparse.ArgumentParser, formats: Sequence[str]) -> Any:
    """Gives the group of the options that say where the output goes."""
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, or - for stdin")
    parser.add_argument(
        "--model", help="a bundled model or an archive, if not that of each document's language"
    )
    parser.add_argument(
        "--language", type=_language, metavar="CODE", help="the texts' language, such as de or en"
    )
    parser.add_argument(
        "--lines", choices=LINE_MODES, default="auto", help="what a line break means"
    )
    parser.add_argument("--encoding", type=_encoding, help="the files' encoding, such as cp1250")
    parser.add_argument("--format", choices=formats, default=formats[0], help="the output format")
    parser.add_argument("--mixed-precision", action="store_true", help="use 16 bits on a GPU")
    spread = parser.add_mutually_exclusive_group()
    spread.add_argument(
        "--workers", type=_positive, default=1, metavar="N", help="work in N processes"
    )
    spread.add_argument("--ray", metavar="ADDRESS", help="work on a Ray cluster")
    outputs = parser.add_mutually_exclusive_group()
    outputs.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write here, not to stdout"
    )
    return outputs


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a number from 1 up, but got {text!r}")
    return int(text)


def _language(text: str) -> str:
    if not re.fullmatch("[a-z]{2,3}", code := normalize_code(text) or ""):
        raise argparse.ArgumentTypeError(f"expected a code such as de or en, but got {text!r}")
    return code


def _encoding(text: str) -> str:
    try:
        return codecs.lookup(text).name
    except LookupError:
        raise argparse.ArgumentTypeError(f"{text!r} is no known encoding") from None


def plan_work(
    task: str,
    arguments: argparse.Namespace,
    analyse: Callable[[Work, Path], Iterable[Any]],
    render: Callable[[Any], str] | None = None,
    **options: Any,
) -> Work:
    """``options`` go to the predictors."""
    shared = {"cuda_device": arguments.cuda_device, "mixed_precision": arguments.mixed_precision}
    reading = Reading(arguments.lines, arguments.encoding, arguments.language)
    return Work(task, arguments.model, json.dumps(shared | options), analyse, render, reading)


def find_inputs(arguments: argparse.Namespace, suffixes: Collection[str]) -> dict[Path, Path]:
    """The files to read, each with the path that was given for it. The others are reported.

    All are checked before a model is loaded.
    """
    paths = list(map(Path, arguments.inputs))
    if missing := [path for path in paths if str(path) != "-" and not path.exists()]:
        raise InputError(f"{missing[0]}: no such file or folder")
    found = {path: sort_out_files(path, suffixes) for path in paths}
    files = {file: path for path, (wanted, _) in found.items() for file in wanted}
    others = {file for _, unwanted in found.values() for file in unwanted} - set(files)
    endings = " ".join(suffixes)
    _report_skipped(
        others,
        f"in folders, only {endings} files are read, without notes such as README.md",
        arguments,
    )
    results = find_results(files, arguments.output) - set(paths)
    if results == set(files):
        raise InputError(f"{paths[0]}: holds only the results of earlier runs")
    _report_skipped(results, "in folders, our own results are not read", arguments)
    files = {file: path for file, path in files.items() if file not in results}
    data = set(filter(is_other_data, set(files) - set(paths)))
    if data == set(files):  # Reading them will say what they lack.
        return files
    _report_skipped(data, 'in folders, other XML and JSON without "text" are not read', arguments)
    return {file: path for file, path in files.items() if file not in data}


def _report_skipped(files: set[Path], reason: str, arguments: argparse.Namespace) -> None:
    """One line for all of them. The command's own outputs need none."""
    if folder := getattr(arguments, "output_dir", None):
        files = {file for file in files if not is_output(file, folder)}
    elif arguments.output:
        files = {file for file in files if absolute(file) != absolute(arguments.output)}
    if files:
        more = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
        report(f"skipped {min(files)}{more}: {reason}")
