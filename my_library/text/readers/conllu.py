"""CoNLL-U: one document for a file, and one block for each sentence."""

import re

from my_library.text.conllu import parse_conllu
from my_library.text.documents import Block, Document
from my_library.text.readers.base import File, Reader

_BEGINNING = re.compile(r"(?:#[^\r\n]*[\r\n]+)*1(?:-\d+)?(?:\t[^\t\r\n]*){9}")


@Reader.register("conllu")
class ConlluReader(Reader):
    suffixes = (".conllu",)

    def recognizes(self, file: File) -> bool:
        return _BEGINNING.match(file.head) is not None

    def read(self, file: File) -> list[Document]:
        sentences = list(parse_conllu(file.text, file.name))
        texts = [sentence.surface()[0] for sentence in sentences]
        blocks: list[Block] = []
        for text in texts:
            start = blocks[-1].end + 2 if blocks else 0
            blocks.append(Block("paragraph", start, start + len(text)))
        return [
            Document(
                file.name,
                "\n\n".join(texts),
                blocks,
                stated_language=file.language,
                lines="sentences",
                sentences=sentences,
            )
        ]
