"""Tell the results of earlier runs, lying in an input folder, from its texts."""

import os
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

_SOURCE = r'\{"source": (?:null|"(?P<source>(?:[^"\\]|\\.)*)"), '
# Our pages and our records of sentences.
_NO_INPUT = re.compile(
    r"<!doctype html>.{0,300}style-src 'unsafe-inline'; img-src data:; form-action 'self'"
    rf'|{_SOURCE}(?:"chapter": \d+, )?(?:"paragraph": \d+, "depth"|"sent_id"): ',
    re.S,
)
# Trees and events can be read again, but not beside the text that they were made from.
_DERIVED = {
    ".conllu": re.compile(r"# newdoc id = (?P<source>[^\n]+)\n# newpar\n.*TokenRange=", re.S),
    ".json": re.compile(_SOURCE + '"text": '),
    ".jsonl": re.compile(_SOURCE + '"text": '),
}


def find_results(files: Collection[Path], output: Path | None) -> set[Path]:
    """Those of ``files`` that an earlier run wrote, or that are empty and about to be written."""
    names = {file.name for file in files}
    return {file for file in files if _is_result(file, names) or _is_output(file, output)}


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
        return any(each in names and each != file.name for each in (name, unquote(name)))
    return _NO_INPUT.match(head) is not None


def _is_output(file: Path, output: Path | None) -> bool:
    """The shell may have opened it as standard output."""
    with suppress(OSError):
        target = output.stat() if output else os.fstat(sys.stdout.fileno())
        return os.path.samestat(file.stat(), target) and not (output and target.st_size)
    return False
