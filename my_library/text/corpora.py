"""Resolve the data paths of configs and commands: ``[corpus:]PATH[#PART]``.

``corpus:NAME/FILE`` is a file of a public corpus. It is looked up in ``$MY_LIBRARY_DATA`` or, with
that unset, downloaded once. ``#PART`` keeps a share of the documents, paragraphs or sentences.
"""

import json
import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from allennlp.common import FromParams, Params
from allennlp.common.file_utils import cached_path

from my_library.errors import InputError
from my_library.text.conllu import Sentence, parse_conllu
from my_library.text.files import read_text
from my_library.text.listing import list_files
from my_library.text.readers import File, Reader, find_reader
from my_library.text.readers.conllu import ConlluReader

T = TypeVar("T")
Entry = TypeVar("Entry", bound=FromParams)

_NAMED_PARTS = {"train": "0:60", "dev": "60:80", "test": "80:100"}
_PART = re.compile(r"#(train|dev|test|\d+:\d+(?:\+\d+:\d+)*)\Z")
URLS: dict[str, str] = json.loads(Path(__file__).with_name("corpus_urls.json").read_bytes())


class Source(NamedTuple):
    """``ranges`` are half-open, in percent."""

    files: list[Path]
    ranges: list[tuple[int, int]]

    def select(self, items: Sequence[T]) -> list[T]:
        """The items that fall in the ranges.

        >>> Source([], [(0, 20), (80, 100)]).select("abcdefghij")
        ['a', 'b', 'i', 'j']
        """
        size = len(items)
        return [item for a, b in self.ranges for item in items[a * size // 100 : b * size // 100]]


def data_entries(data_path: Any, kind: type[Entry]) -> list[Entry]:
    """Read a data path that is one entry or a list. An entry is a path, or an object with one."""
    entries = data_path if isinstance(data_path, list) else [data_path]
    objects = [dict(each) if isinstance(each, Mapping) else {"path": str(each)} for each in entries]
    return [kind.from_params(Params(each)) for each in objects]


def resolve(
    data_path: str | Path, suffixes: Collection[str], documents: str | None = None
) -> Source:
    """Find the files of a data path. In a folder, those with one of ``suffixes`` count.

    ``documents`` is a file that lists which of them to keep, without their ending.
    """
    location, part = str(data_path), "0:100"
    if match := _PART.search(location):
        location, part = location[: match.start()], _NAMED_PARTS.get(match[1], match[1])
    ranges = [(int(a), int(b)) for a, b in (each.split(":") for each in part.split("+"))]
    if any(not a < b <= 100 for a, b in ranges):
        raise InputError(f"{data_path}: a part is FROM:TO in percent, such as 0:60")
    if not location.startswith("corpus:"):
        paths = [Path(cached_path(location) if "://" in location else location)]
    elif folder := os.environ.get("MY_LIBRARY_DATA"):
        paths = [Path(folder, location.removeprefix("corpus:"))]
    else:
        paths = _download(location.removeprefix("corpus:").rstrip("/"))
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    files = [file for path in paths for file in list_files(path, suffixes)]
    if documents:
        names = set(read_text(resolve(documents, ()).files[0]).split())
        if not (files := [file for file in files if file.stem in names]):
            raise InputError(f"{documents} lists no file of {data_path}")
    return Source(files, ranges)


def book_suffixes() -> list[str]:
    """The endings that a folder of books is searched for. JSON there is seldom a book."""
    return sorted({end for reader in Reader.all() if not reader.keys for end in reader.suffixes})


def read_trees(file: File) -> list[Sentence] | None:
    """A treebank's sentences, whose trees must be whole. None if the file is of another format."""
    if not isinstance(find_reader(file), ConlluReader):
        return None
    return list(parse_conllu(file.text, file.name, check_trees=True))


def _download(name: str) -> list[Path]:
    names = sorted(each for each in URLS if each == name or each.startswith(name + "/"))
    if not names:
        raise InputError(f"corpus:{name} has no public address: set MY_LIBRARY_DATA to its folder")
    return [_fetch(each) for each in names]


def _fetch(name: str) -> Path:
    """Download one entry. A file gets a link with its own name, since readers go by the ending."""
    cached = Path(cached_path(URLS[name], extract_archive="!" in URLS[name]))
    if cached.is_dir():
        return cached
    named = cached.parent.parent / "corpora" / cached.name[:16] / name
    if not named.exists():
        named.parent.mkdir(parents=True, exist_ok=True)
        named.hardlink_to(cached)
    return named
