"""The registry of formats, and what a reader is given."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any, ClassVar
from xml.etree.ElementTree import Element

from allennlp.common import Registrable

from my_library.text.documents import Document
from my_library.text.files import decode
from my_library.text.readers.xml import parse_xml

_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)[\s/>]",
    re.S | re.I,
)
_DECLARATION = re.compile(r"(?:charset|encoding)\s*=", re.I)


@dataclass
class File:
    """The bytes of a file, its name, and what the user has stated about it."""

    name: str
    data: bytes
    lines: str = "auto"
    encoding: str | None = None
    language: str | None = None

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def head(self) -> str:
        """The ASCII characters at the start, in any encoding, with ``?`` for each other byte."""
        start = self.data[: 1 << 16].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
        return start.decode("ascii", "replace").replace("\ufffd", "?").lstrip()

    @cached_property
    def root(self) -> str | None:
        """The name of the first element, without its prefix, if the file begins like markup."""
        found = _ROOT.match(self.head)
        return found[1] if found else None

    @cached_property
    def text(self) -> str:
        declares = self.root is not None and _DECLARATION.search(self.head) is not None
        return decode(self.data, self.name, self.encoding, is_markup=declares)

    def parse_xml(self) -> Element:
        """The root element. Names have no namespace, and entities are refused."""
        return parse_xml(self.text, self.name)

    def plain_document(self, text: str, source: str | None = None) -> Document:
        """A document of plain text, read as the user has asked."""
        return Document.from_text(text, source or self.name, self.lines, self.language)


class Reader(Registrable):
    """A file format. Register a subclass, and every command reads it.

    It gets the files that it ``recognizes``, and those with one of its ``suffixes`` that no other
    reader recognizes. A folder is searched for these endings. ``roots`` claims XML files by their
    root element. ``keys`` claims the JSON records that have all of them, for ``read_record``.
    """

    suffixes: ClassVar[tuple[str, ...]] = ()
    roots: ClassVar[tuple[str, ...]] = ()
    keys: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def all(cls) -> list["Reader"]:
        """One reader of each format. The last to be registered comes first, so a plugin wins."""
        return [Reader.by_name(name)() for name in reversed(Reader.list_available())]

    def recognizes(self, file: File) -> bool:
        """Whether the content leaves no doubt, whatever the file is called."""
        return file.root in self.roots

    def read(self, file: File) -> Iterable[Document]:
        raise NotImplementedError

    def read_record(self, record: dict[str, Any], source: str, file: File) -> Document:
        raise NotImplementedError
