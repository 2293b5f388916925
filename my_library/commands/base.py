"""What the commands share: their options, and finding their files."""

import argparse
import json
import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from allennlp.commands.subcommand import Subcommand

from my_library.errors import InputError
from my_library.pretrained import TASKS
from my_library.text.listing import list_files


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


def add_file_arguments(parser: argparse.ArgumentParser, task: str, formats: Sequence[str]) -> Any:
    """Gives the group of the options that say where the output goes."""
    model = next(name for name in TASKS if TASKS[name] == task)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, or - for stdin")
    parser.add_argument("--model", default=model, help="a bundled model or an archive")
    parser.add_argument("--format", choices=formats, default=formats[0], help="the output format")
    parser.add_argument("--mixed-precision", action="store_true", help="use 16 bits on a GPU")
    spread = parser.add_mutually_exclusive_group()
    spread.add_argument(
        "--workers", type=_positive, default=1, metavar="N", help="work on N files at a time"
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


def predictor_options(arguments: argparse.Namespace, **more: Any) -> str:
    shared = {"cuda_device": arguments.cuda_device, "mixed_precision": arguments.mixed_precision}
    return json.dumps(shared | more)


def find_inputs(inputs: Iterable[str | Path], suffixes: Collection[str]) -> list[Path]:
    """The files to read. All are checked before a model is loaded."""
    paths = list(map(Path, inputs))
    if missing := [path for path in paths if str(path) != "-" and not path.exists()]:
        raise InputError(f"{missing[0]}: no such file or folder")
    return list(dict.fromkeys(file for path in paths for file in list_files(path, suffixes)))
