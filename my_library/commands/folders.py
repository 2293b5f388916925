"""``--output-dir``: one output for each input, and a rerun skips what is finished."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from allennlp.common.file_utils import open_whole
from allennlp.models.archival import NAMED_ARCHIVES

from my_library.commands.job import Job
from my_library.commands.names import absolute
from my_library.commands.partials import remove_partial_files
from my_library.commands.receipts import Receipt, fingerprint, kept_message, places, reason_to_keep
from my_library.errors import InputError
from my_library.pretrained import default_models

_RECEIPTS = ".finished"
# Its receipts are one hash, of an output together with everything that it depends on.
_FIRST_VERSION = "0.1.0"


class _Unwritten(Exception):
    """Leaves an output file as it is."""


def _digest(path: Path) -> str:
    """Empty if there is no file to read."""
    if not (os.access(path, os.R_OK) and path.is_file()):
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class _Settings(NamedTuple):
    """The options and archives: those that the first version knew, and the others."""

    task: str
    first: list[str]
    later: list[str | None]


def _settings(job: Job) -> _Settings:
    work, defaults = job.work, default_models(job.work.task)
    others = (getattr(job.arguments, key, None) for key in ("segmenter", "parser_archive"))
    named = [work.model or defaults[None], *filter(None, others)]
    chosen = [] if work.model else [name for language, name in defaults.items() if language]
    return _Settings(
        work.task, [work.options, *map(_identify, named)], [*work.reading, *map(_identify, chosen)]
    )


def _identify(archive: str) -> str:
    """An archive counts by its contents."""
    path = Path(NAMED_ARCHIVES.get(archive, archive))
    file = path / "best.th" if path.is_dir() else path
    return _digest(file) or str(file)


def is_output(file: Path, folder: Path) -> bool:
    file, folder = Path(os.path.realpath(file)), folder.resolve()
    return file.is_relative_to(folder) and (folder / _RECEIPTS / file.relative_to(folder)).is_file()


class _Output:
    """The file ``name`` in ``folder``, for the result of the input ``file``."""

    def __init__(self, file: Path, folder: Path, name: str, settings: _Settings) -> None:
        self.path, self.receipt_path = folder / name, folder / _RECEIPTS / name
        # The commands share formats, and so names, but never replace each other's results.
        self.inputs = [[fingerprint([settings.task, place]) for place in places(file, folder)]]
        self.facts = [*settings.first, str(file), _digest(file)]
        self.state = fingerprint([version("my_library"), *self.facts, *settings.later])

    def _read_receipt(self, digest: str) -> Receipt | None:
        text = self.receipt_path.read_bytes() if self.receipt_path.exists() else b""
        if text == fingerprint([_FIRST_VERSION, *self.facts, digest]).encode():
            # That hash proves nothing once the input changes, so it is written out in full.
            receipt = Receipt(self.inputs, {digest: fingerprint([_FIRST_VERSION, *self.facts])})
            self._write_receipt(receipt)
            return receipt
        return Receipt.from_json(text)

    def _write_receipt(self, receipt: Receipt) -> None:
        self.receipt_path.parent.mkdir(parents=True, exist_ok=True)
        with open_whole(self.receipt_path) as file:
            file.write(receipt.to_json())

    def is_finished(self) -> bool:
        receipt = self._read_receipt(digest := _digest(self.path))
        return receipt is not None and receipt.results.get(digest) == self.state

    def claim(self, new_digest: str, is_whole: bool) -> str | None:
        """Write the receipt for a new result, or give the reason why the present file must stay.

        The receipt covers both results, so it is true whenever the run is killed. A result that
        lacks a document never counts as finished, and replaces none that is whole.
        """
        results = {new_digest: self.state if is_whole else ""}
        if self.path.exists() and (digest := _digest(self.path)) != new_digest:
            receipt = self._read_receipt(digest)
            if (reason := reason_to_keep(receipt, digest, self.inputs)) or not receipt:
                return reason
            if receipt.results[digest] and not is_whole:
                return "the new result lacks a document"
            results[digest] = receipt.results[digest]
        self._write_receipt(Receipt(self.inputs, results))
        return None


def _output_names(files: list[Path], folder: Path, ending: str) -> dict[Path, str]:
    if streams := [file for file in files if _is_stream(file)]:
        raise InputError(f"--output-dir needs files, but got {streams[0]}")
    top = os.path.commonpath([absolute(file).parent for file in files])
    names = {file: f"{absolute(file).relative_to(top)}.{ending}" for file in files}
    inputs = set(map(os.path.realpath, files))
    if taken := [name for name in names.values() if os.path.realpath(folder / name) in inputs]:
        raise InputError(f"{folder / taken[0]} is an input: choose another output folder")
    return names


def _is_stream(file: Path) -> bool:
    return str(file) == "-" or file.is_fifo() or file.is_char_device()


def write_folder(job: Job, folder: Path, render: Callable[[Iterable[Any]], Iterable[str]]) -> None:
    """Mirror the inputs below ``folder``, each with the format as a further ending.

    An output is finished if its receipt has the hashes of it, its input and the settings. Only our
    own untouched result for the same input is ever replaced.
    """
    # The outputs of an earlier run may lie inside an input folder.
    files = [file for file in job.files if not is_output(file, folder)]
    if not files:
        raise InputError(f"every input is an earlier output in {folder}: choose another folder")
    names, settings = _output_names(files, folder, job.arguments.format), _settings(job)
    outputs = {file: _Output(file, folder, name, settings) for file, name in names.items()}
    remove_partial_files(folder)

    def write(file: Path, results: Iterable[Any]) -> None:
        output, digest = outputs[file], hashlib.sha256()
        output.path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(_Unwritten), open_whole(output.path) as stream:
            for piece in render(results):
                stream.write(piece)
                digest.update(piece.encode())
            # It is judged last, since a file may be corrected while its input is analysed.
            is_whole = file not in job.incomplete
            if file not in job.failed and (reason := output.claim(digest.hexdigest(), is_whole)):
                job.fail(file, kept_message(output.path, reason))
            if file in job.failed:
                raise _Unwritten

    job.files = [file for file in files if not outputs[file].is_finished()]
    if job.files:
        job.run(write)
    if not job.is_whole:
        sys.exit(1)
