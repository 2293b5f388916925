"""A document together with its sentences, for the formats that show more than one sentence."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from my_library.segmentation.nodes import Node, SentenceTree
from my_library.text.documents import Block, Document
from my_library.text.listing import printable


class Book(NamedTuple):
    """Trees that are drawn on their own, as in a notebook, have no ``document``."""

    document: Document | None
    trees: list[SentenceTree]

    @property
    def source(self) -> str:
        source = self.document.source if self.document else self.trees[0].source
        return printable(source or "")

    @property
    def title(self) -> str:
        """The document's, or else the name of its file."""
        name = "" if self.source == "-" else PurePath(self.source).name
        return printable(self.document and self.document.title or name)

    @property
    def author(self) -> str:
        return printable(self.document and self.document.author or "")

    def paragraphs(self) -> Iterator[tuple[Block, list[SentenceTree]]]:
        for number, run in groupby(self.trees, lambda tree: tree.paragraph):
            trees = list(run)
            if self.document:
                yield self.document.blocks[number], trees
            else:
                yield Block("paragraph", trees[0].start, trees[-1].end, trees[0].chapter), trees


def to_books(trees: Iterable[SentenceTree], documents: Sequence[Document] = ()) -> list[Book]:
    """Group sentences by their source, each group with the document of that name."""
    named = {printable(each.source or ""): each for each in documents}
    return [
        Book(named.get(source), list(run))
        for source, run in groupby(trees, lambda tree: tree.source or "")
    ]


def resumed_starts(node: Node) -> Iterator[int]:
    """Where the sentences begin that a later one resumes."""
    for child in node.children:
        if child.children:
            if child.continues is not None:
                yield child.continues
            yield from resumed_starts(child)
