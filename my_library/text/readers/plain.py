"""Plain text."""

from my_library.text.documents import Document
from my_library.text.readers.base import File, Reader


@Reader.register("text")
class PlainReader(Reader):
    suffixes = (".txt",)

    def read(self, file: File) -> list[Document]:
        return [file.plain_document(file.text)]
