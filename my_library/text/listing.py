"""Find the files below a folder, and name them in results."""

import os
import re
from collections import deque
from collections.abc import Collection, Iterator
from pathlib import Path

from my_library.errors import InputError

# These describe a folder of texts, and are none of them.
_NOTES = re.compile(r"(?:(?i:readme)|LICEN[CS]E|NOTICE|SOURCES?|CHANGELOG)\.md")


def list_files(path: Path, suffixes: Collection[str]) -> list[Path]:
    """A file itself, or the files below a folder that have one of ``suffixes``, sorted by name."""
    return sort_out_files(path, suffixes)[0]


def sort_out_files(path: Path, suffixes: Collection[str]) -> tuple[list[Path], list[Path]]:
    """What ``list_files`` gives, and the other files. Hidden ones are in neither.

    A broken link or a closed folder counts as wanted, so that reading it reports the fault.
    """
    if not path.is_dir():
        return [path], []
    wanted, others = [], []
    for file in sorted(_walk(path), key=str):
        is_special = os.path.exists(file) and not file.is_file()  # noqa: PTH110 (it never raises)
        is_named = file.suffix.lower() in suffixes and not _NOTES.fullmatch(file.name)
        if (is_named and not is_special) or (is_special and file.is_dir()):
            wanted.append(file)
        else:
            others.append(file)
    if not wanted:
        raise InputError(f"{path}: holds no {' or '.join(suffixes)} file")
    return wanted, others


def _walk(top: Path) -> Iterator[Path]:
    """Links are followed, unless they lead upwards. Each folder is read once, links last."""
    queue, seen = deque([top]), set(top.resolve().parents)
    while queue:
        folder = queue.popleft()
        if (real := folder.resolve()) in seen:
            continue
        seen.add(real)
        try:
            entries = [each for each in sorted(folder.iterdir()) if not each.name.startswith(".")]
        except PermissionError:
            yield folder
            continue
        for entry in entries:
            if not os.path.isdir(entry):  # noqa: PTH112 (it never raises)
                yield entry
            elif not entry.is_symlink():
                queue.appendleft(entry)
            elif entry.resolve() not in real.parents:
                queue.append(entry)


def printable(name: str | Path) -> str:
    r"""A file's name as text that can be written. Bytes that are not UTF-8 are spelled out.

    >>> print(printable("M\udcfcller.txt"))
    M\xfcller.txt
    """
    return re.sub("[\udc80-\udcff]", lambda byte: rf"\x{ord(byte[0]) % 256:x}", str(name))
