"""Decode files."""

import re
import sys
from pathlib import Path

import chardet

from my_library.errors import InputError

# Text that declares no encoding has to be in one of these. Rarer ones would claim Western text.
_USUAL = """utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 iso8859-1 mac-roman cp850
    cp1250 iso8859-2 cp1251 koi8-r cp1253 cp1254 cp1255 cp1256 cp1257
    cp932 euc-jp gb18030 big5 cp949""".split()
# How UTF-8 writes Latin letters and quotation marks. No text in a code page has these bytes.
_UTF_8 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|(?:[\xce-\xd1][\x80-\xbf]){3}")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def decode(data: bytes, name: str, encoding: str | None = None, is_markup: bool = False) -> str:
    """The text of a file, with its line ends as they are and without a byte order mark.

    Markup may declare any encoding. Damaged UTF-8 is refused, though it fits a code page.
    """
    if encoding is None:
        candidates = None if is_markup else _USUAL
        found = chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=candidates, prefer_superset=True
        )
        encoding = found["encoding"] or "utf-8"
        is_code_page = len(data.decode(encoding, "replace")) == len(data)
        is_guess = not is_markup and not encoding.lower().startswith("utf")
        if (is_code_page or is_guess) and _UTF_8.search(data):
            encoding = "utf-8"
    try:
        if "\0" in data.decode(encoding, "replace"):
            raise InputError(f"{name}: not a text file (it holds NUL bytes), or needs --encoding")
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"{name}: {encoding!r} is not a known --encoding") from None
    except UnicodeDecodeError as error:
        line, called = data.count(b"\n", 0, error.start) + 1, encoding.upper().removesuffix("-SIG")
        raise InputError(
            f"{name}:{line}: damaged {called} at byte {error.start} ({error.reason}); "
            "repair the file, or state another --encoding"
        ) from None


def check_characters(text: str, owner: str = "a string") -> None:
    """JSON can spell half of a character, but no output can hold it."""
    if found := _SURROGATE.search(text):
        raise InputError(
            f"{owner} holds half a character at offset {found.start()}: "
            f"the lone surrogate U+{ord(found[0]):04X}"
        )


def read_data(path: str | Path) -> bytes:
    """The bytes of a file, or of standard input for ``-``."""
    return sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()


def read_text(path: str | Path, encoding: str | None = None) -> str:
    return decode(read_data(path), str(path), encoding)


def split_lines(text: str) -> list[str]:
    """Unlike ``str.splitlines``, only LF, CRLF and CR end a line."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_lines(path: str | Path) -> list[str]:
    return split_lines(read_text(path))
