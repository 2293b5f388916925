"""The formats that are not read, and what to do about each."""

import csv
import re
from typing import NamedTuple

from my_library.errors import InputError
from my_library.text.readers.base import File


class _Format(NamedTuple):
    name: str
    suffixes: str
    signature: bytes | None
    advice: str


_SAVE = "save it as DOCX or plain text"
_COLUMN = 'save the texts as JSON lines with "text", or as plain text'
_TABLE = _Format("a table (CSV or TSV)", ".csv .tsv", None, _COLUMN)
_FORMATS = [
    _Format("PDF", ".pdf", rb"\s*%PDF-\d", "convert it to text first, as with pdftotext"),
    _Format("RTF", ".rtf", rb"(?:\xef\xbb\xbf)?\s*\{\\rtf", _SAVE),
    _Format("OpenDocument (ODT)", ".odt .ott .fodt", rb"PK.{28,80}opendocument\.text", _SAVE),
    _Format("a spreadsheet", ".xlsx .xls .ods .numbers .parquet", None, _COLUMN),
    _Format("a presentation", ".pptx .ppt .odp", None, "save its text as plain text"),
    _Format(
        "an old Word file (DOC) or an encrypted Office file",
        ".doc",
        rb"\xd0\xcf\x11\xe0",
        "save it as DOCX without a password",
    ),
    _Format("a word processor's own format", ".pages .wpd .wps", None, _SAVE),
    _TABLE,
    _Format(
        "a Kindle or FictionBook e-book",
        ".mobi .azw .azw3 .kfx .fb2",
        rb".{60}BOOKMOBI",
        "convert it to EPUB first, as with Calibre",
    ),
    _Format(
        "LaTeX",
        ".tex",
        rb"(?:\s*%[^\n]*\n)*\s*\\documentclass",
        "convert it to Markdown first, as with pandoc",
    ),
    _Format("a web archive", ".mht .mhtml .webarchive", None, "save the page as HTML"),
    _Format("an e-mail", ".eml .msg .mbox", None, "save its text as plain text"),
    _Format(
        "a picture or scan",
        ".png .jpg .jpeg .tif .tiff .gif .webp .djvu",
        None,
        "get its text by OCR first, as with tesseract",
    ),
    _Format(
        "a packed file (ZIP, gzip or the like)",
        ".zip .gz .tgz .bz2 .xz .zst .7z .rar .tar",
        rb"PK\x03\x04|\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a",
        "unpack it first",
    ),
]
_COLUMN_NAMES = re.compile(r'"?\w+"?(?:([,;\t])"?\w+"?)+[\r\n]')


def check_format(file: File, has_reader: bool) -> None:
    """Refuse a file by its content or its ending. ``has_reader`` says that its ending is known."""
    named = [each for each in _FORMATS if file.suffix in each.suffixes.split()]
    if named and has_reader:
        return
    # A damaged file of a packed format is left to its reader, which can name the damage.
    is_packed = file.suffix in (".docx", ".epub")
    signed = [
        each
        for each in _FORMATS[: -1 if named or is_packed else None]
        if each.signature and re.match(each.signature, file.data[:4096], re.S)
    ]
    for each in named + signed + [_TABLE] * (not file.suffix and _is_table(file.head)):
        raise InputError(f"{file.name}: this is {each.name}, which is not read; {each.advice}")


def _is_table(head: str) -> bool:
    if not (names := _COLUMN_NAMES.match(head)):
        return False
    rows = [row for row in csv.reader(head.splitlines()[:20], delimiter=names[1]) if row]
    return len(rows) > 1 and len({len(row) for row in rows[:5]}) == 1
