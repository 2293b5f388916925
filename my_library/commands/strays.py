"""Tell the texts of an input folder from earlier results and other data with their endings."""

import os
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from my_library.text.readers import File, Reader
from my_library.text.readers.verbatim import APPLICATION

_SOURCE = r'\{"source": (?:null|"(?P<source>(?:[^"\\]|\\.)*)"), '
# Our pages and our records of sentences.
_NO_INPUT = re.compile(
    r"<!doctype html>.{0,300}style-src 'unsafe-inline'; img-src data:; form-action 'self'"
    rf'|{_SOURCE}(?:"chapter": \d+, )?(?:"paragraph": \d+, "depth"|"sent_id"): ',
    re.S,
)
_TEI = re.compile(
    r"<\?xml.*?<sourceDesc><p>(?P<source>[^<]*)</p></sourceDesc>\s*</fileDesc>\s*<encodingDesc>"
    rf'\s*<appInfo><application ident="{APPLICATION}"',
    re.S,
)
# Trees and events can be read again, but not beside the text that they were made from.
_DERIVED = {
    ".conllu": re.compile(r"# newdoc id = (?P<source>[^\n]+)\n# newpar\n.*TokenRange=", re.S),
    ".json": re.compile(_SOURCE + '"text": '),
    ".jsonl": re.compile(_SOURCE + '"text": '),
    ".tei": _TEI,
    ".xml": _TEI,
}


def find_results(files: Collection[Path], output: Path | None) -> set[Path]:
    """Those of ``files`` that an earlier run wrote, or that are empty and about to be written."""
    names = {file.name for file in files}
    return {file for file in files if _is_result(file, names) or _is_output(file, output)}


def is_other_data(file: Path) -> bool:
    """Whether a file is JSON or XML that no reader knows, as the metadata beside a text is."""
    suffix = file.suffix.lower()
    if suffix not in (".json", ".xml") or not os.access(file, os.R_OK) or not file.is_file():
        return False
    content, readers = File(str(file), file.read_bytes()), Reader.all()
    if any(content.root in reader.roots for reader in readers):
        return False
    if suffix == ".xml":
        return content.root is not None
    data = content.data.replace(b"\0", b"")
    keys = (f'"{key}"'.encode() for reader in readers for key in reader.keys)
    return content.head.startswith(("{", "[")) and not any(key in data for key in keys)


def _is_result(file: Path, names: set[str]) -> bool:
    suffix = file.suffix.lower()
    if suffix not in (*_DERIVED, ".htm", ".html"):
        return False
    try:
        with file.open(encoding="utf-8", errors="replace") as stream:
            head = stream.read(1 << 14)
    except OSError:  # Reading it will report the fault.
        return False
    if suffix in _DERIVED and (found := _DERIVED[suffix].match(head)):
        name = Path(re.sub(r":\d+\Z", "", found["source"] or "")).name
        spellings = name, unquote(name), unescape(name)
        return any(each in names and each != file.name for each in spellings)
    return _NO_INPUT.match(head) is not None


def _is_output(file: Path, output: Path | None) -> bool:
    """The shell may have opened it as standard output."""
    with suppress(OSError):
        target = output.stat() if output else os.fstat(sys.stdout.fileno())
        return os.path.samestat(file.stat(), target) and not (output and target.st_size)
    return False
