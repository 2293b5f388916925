"""Decode files."""

import sys
from pathlib import Path

from bs4 import UnicodeDammit

from my_library.errors import InputError


def read_text(path: str | Path) -> str:
    """Decode a file, or standard input for ``-``, leaving its line ends as they are.

    A byte order mark decides the encoding and is dropped. Without one, the text is UTF-8 if it can
    be, and otherwise Windows-1252 or Latin-1.
    """
    data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
    encodings = ["utf-8", "windows-1252", "latin-1"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{path}: not a text file (it holds NUL bytes)")
    return text


def split_lines(text: str) -> list[str]:
    """Unlike ``str.splitlines``, only LF, CRLF and CR end a line."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_lines(path: str | Path) -> list[str]:
    return split_lines(read_text(path))
