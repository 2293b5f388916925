"""What the page is given to analyse: a text from its box, or a file."""

from typing import NamedTuple

from my_library.errors import InputError
from my_library.text.documents import Document
from my_library.text.readers import read_bytes

MAX_TEXT_BYTES = 5_000_000
# A book's pictures and markup may be much larger than its text.
MAX_FILE_BYTES = 50_000_000


class Source(NamedTuple):
    """Only a file has a ``name``. The box's text may be in any format that its content shows."""

    data: bytes
    name: str | None = None

    @property
    def text(self) -> str:
        """What belongs in the box."""
        return "" if self.name else self.data.decode()

    def check(self) -> None:
        """Refuse what needs no reading to be refused."""
        if self.name:
            _check_size(self.name, len(self.data), MAX_FILE_BYTES)
        elif self.text.strip():
            _check_size("the text", len(self.data), MAX_TEXT_BYTES)
        else:
            raise InputError("there is no text yet: type or paste one, or open a file")

    def read(self) -> list[Document]:
        documents = read_bytes(
            self.data, self.name or "text", encoding=None if self.name else "utf-8"
        )
        if not any(each.blocks for each in documents):
            raise InputError(f"there is no text in {self.name or 'this input'}")
        size = sum(len(each.text.encode()) for each in documents)
        _check_size(f"the text of {self.name or 'this input'}", size, MAX_TEXT_BYTES)
        if len(documents) == 1 and not self.name:
            documents[0].source = None
        return documents


def _check_size(subject: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{subject} has {size:,} bytes, and the page takes {limit:,}: "
            "split it, or use the command line"
        )
