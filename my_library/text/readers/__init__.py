"""Read files into documents. This is the one place that decides what a file is."""

from pathlib import Path

from my_library.errors import InputError
from my_library.text.documents import Document, check_lines
from my_library.text.files import read_data
from my_library.text.listing import list_files
from my_library.text.readers import conllu, docx, epub, html, json, markdown, plain, tei  # noqa: F401
from my_library.text.readers.base import File, Reader
from my_library.text.readers.refused import check_format

__all__ = ["File", "Reader", "find_reader", "read", "read_bytes", "suffixes"]


def read(
    path: str | Path, lines: str = "auto", encoding: str | None = None, language: str | None = None
) -> list[Document]:
    """The documents of a file, of the files below a folder, or of standard input for ``-``.

    ``lines`` says what a line break means: ``auto``, ``wrapped``, ``paragraphs`` or ``sentences``.
    ``encoding`` and ``language`` are found if they are not stated.
    """
    files = [path] if str(path) == "-" else list_files(Path(path), suffixes())
    return [
        document
        for file in files
        for document in read_bytes(read_data(file), str(file), lines, encoding, language)
    ]


def read_bytes(
    data: bytes,
    name: str,
    lines: str = "auto",
    encoding: str | None = None,
    language: str | None = None,
) -> list[Document]:
    """As ``read``, for the content of a file that is called ``name``."""
    check_lines(lines)
    file = File(name, data, lines, encoding, language)
    reader = find_reader(file)
    if not file.head and not file.text.strip() and not reader.keys:
        reader = plain.PlainReader()  # An empty file is an empty text, in any format of one text.
    return list(reader.read(file))


def suffixes() -> tuple[str, ...]:
    """The endings that a folder is searched for."""
    return tuple(sorted({suffix for reader in Reader.all() for suffix in reader.suffixes}))


def find_reader(file: File) -> Reader:
    """Unmistakable content decides, then the ending. What is left is plain text, or is refused."""
    readers = Reader.all()
    named = [reader for reader in readers if file.suffix in reader.suffixes]
    for reader in named + readers:
        if reader.recognizes(file):
            return reader
    check_format(file, has_reader=bool(named))
    is_unnamed = not named or isinstance(named[0], plain.PlainReader)
    if file.root and (file.suffix == ".xml" or is_unnamed and file.head.startswith("<?xml")):
        roots = ", ".join(f"<{root}>" for reader in reversed(readers) for root in reader.roots)
        raise InputError(
            f"{file.name}: this is XML with the root <{file.root}>, which is not read; "
            f"convert it to TEI or plain text (known roots: {roots})"
        )
    return named[0] if named else plain.PlainReader()
