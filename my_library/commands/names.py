"""Names made from paths. Different files and folders never get the same one."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from unicodedata import is_normalized
from urllib.parse import quote

from my_library.text.documents import Document
from my_library.text.listing import printable


def absolute(path: Path) -> Path:
    """Unlike ``Path.resolve``, it keeps the names of links."""
    return Path(os.path.normpath(path.absolute()))


def document_id(file: Path, separator: str = ":") -> str:
    """A path as an id in CoNLL-U, which is in NFC and holds no space, nor a slash in a sentence's.

    >>> document_id(Path("bücher/a b.txt"))
    'bücher:a%20b.txt'
    """
    return separator.join(map(_escape, file.as_posix().split("/")))


def place_in(file: Path, document: Document) -> str:
    """What tells a document from the others of its file, such as ``:3`` for a line of JSON."""
    place = (document.source or "").removeprefix(str(file))
    return ":".join(map(_escape, place.replace("/", ":").split(":")))


def _escape(part: str) -> str:
    unsafe = r"[%:\s\x00-\x1f\udc80-\udcff]" if is_normalized("NFC", part) else "[%:]|[^!-~]"
    return re.sub(unsafe, lambda match: quote(match[0], errors="surrogateescape"), part)


def short_names(folders: Collection[Path]) -> dict[Path, str]:
    """Each folder's name, with as many of its parents as tell it from the others.

    >>> list(short_names([Path("lib/ahn/texte"), Path("lib/orm/texte"), Path("lib/ury")]).values())
    ['ahn/texte', 'orm/texte', 'ury']
    """
    names = {}
    for folder in folders:
        size, rivals = 1, [each for each in folders if each != folder]
        while rivals := [each for each in rivals if each.parts[-size:] == folder.parts[-size:]]:
            size += 1
        names[folder] = printable(Path(*folder.parts[-size:]).as_posix())
    return names
