"""``--output-dir``: one output for each input, and a rerun skips what is finished."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from allennlp.common.file_utils import open_whole
from allennlp.models.archival import NAMED_ARCHIVES

from my_library.commands.job import Job
from my_library.errors import InputError

_RECEIPTS = ".finished"


class _Failed(Exception):
    """Leaves an output file unwritten."""


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _settings(job: Job) -> list[Any]:
    """Whatever else an output depends on. An archive counts by its contents."""
    names = [getattr(job.arguments, key, None) for key in ("model", "segmenter", "parser_archive")]
    paths = [Path(NAMED_ARCHIVES.get(name, name)) for name in names if name]
    files = [each / "best.th" if each.is_dir() else each for each in paths]
    archives = [_digest(each) if each.is_file() else str(each) for each in files]
    return [version("my_library"), job.work.options, *archives]


def _is_output(file: Path, folder: Path) -> bool:
    file, folder = file.resolve(), folder.resolve()
    return file.is_relative_to(folder) and (folder / _RECEIPTS / file.relative_to(folder)).exists()


def write_folder(job: Job, folder: Path, render: Callable[[Iterable[Any]], Iterable[str]]) -> None:
    """Mirror the inputs below ``folder``, each with the format as a further ending.

    An output is finished if its receipt has the hashes of it, its input and the settings.
    """
    # The outputs of an earlier run may lie inside an input folder.
    files = [file for file in job.files if not _is_output(file, folder)]
    if not files:
        raise InputError(f"every input is an earlier output in {folder}: choose another folder")
    if streams := [file for file in files if str(file) == "-" or not file.is_file()]:
        raise InputError(f"--output-dir needs files, but got {streams[0]}")
    absolute = {file: Path(os.path.normpath(file.absolute())) for file in files}
    top = os.path.commonpath([path.parent for path in absolute.values()])
    names = {file: f"{absolute[file].relative_to(top)}.{job.arguments.format}" for file in files}
    inputs = {file.resolve() for file in files}
    if taken := [name for name in names.values() if (folder / name).resolve() in inputs]:
        raise InputError(f"{folder / taken[0]} is an input: choose another output folder")
    settings = _settings(job)
    sources = {
        file: [str(file), _digest(file)] if os.access(file, os.R_OK) else [] for file in files
    }

    def receipt(file: Path) -> str:
        facts = [*settings, *sources[file], _digest(folder / names[file])]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()

    def is_finished(file: Path) -> bool:
        kept = folder / _RECEIPTS / names[file]
        return (
            (folder / names[file]).exists() and kept.exists() and kept.read_text() == receipt(file)
        )

    def write(file: Path, results: Iterable[Any]) -> None:
        target, kept = folder / names[file], folder / _RECEIPTS / names[file]
        for path in (target, kept):
            path.parent.mkdir(parents=True, exist_ok=True)
        kept.touch()
        with suppress(_Failed):
            with open_whole(target) as output:
                output.writelines(render(results))
                if file in job.failed:
                    raise _Failed
            kept.write_text(receipt(file))

    job.files = [file for file in files if not is_finished(file)]
    if job.files:
        job.run(write)
    if job.failed:
        sys.exit(1)
