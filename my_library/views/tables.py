"""CSV: the nodes of a book, and the measures of works."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from my_library.segmentation.nodes import Node
from my_library.segmentation.spans import CLAUSE_KINDS, SEG, SPEECH
from my_library.segmentation.stylometry import MEASURES, Profile
from my_library.views.books import Book

NODE_HEADER = (
    "source,chapter,paragraph,block,sentence,node,parent,label,kind,depth,clause_depth,in_speech,"
    "continues,start,end,words,text\n"
)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _to_csv(rows: Iterable[Sequence[Any]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue()


def to_node_rows(book: Book) -> str:
    """A row for each ``S`` and ``SEG``, to follow the ``NODE_HEADER``."""
    rows: list[list[Any]] = []

    def add(
        node: Node, place: tuple, parent: int | None, depth: int, clauses: int, in_speech: bool
    ) -> tuple[str, int]:
        """Gives the node's text and its number of words."""
        kind, depth = node.kind, depth + (node.label == SEG)
        in_speech |= kind == SPEECH
        clauses = 0 if kind == SPEECH else clauses + (kind in CLAUSE_KINDS)
        number = len(rows) + 1
        row = [*place, number, parent, node.label, kind, depth, clauses]
        rows.append(row)
        text, words, position = "", 0, node.start
        for child in node.children:
            if child.children:
                form, more = add(child, place, number, depth, clauses, in_speech)
            else:
                form, more = child.form, child.label == "W"
            text += " " + form if child.start > position else form
            words, position = words + more, child.end
        spoken = "true" if in_speech else "false"
        row += spoken, node.continues, node.start, node.end, int(words), _as_text(text)
        return text, words

    source = _as_text(book.source)
    sentences = ((block, tree) for block, trees in book.paragraphs() for tree in trees)
    for number, (block, tree) in enumerate(sentences, 1):
        add(tree, (source, tree.chapter, tree.paragraph, block.kind, number), None, 0, 0, False)
    return _to_csv(rows)


def to_measure_table(profiles: Iterable[Profile], by_chapter: bool = False) -> str:
    """The values come first, and then the ends of their intervals."""

    def rows() -> Iterator[list[Any]]:
        ends = [f"{name}_{end}" for name in MEASURES for end in ("low", "high")]
        place = ["chapter", "heading"] * by_chapter
        yield ["author", "work", *place, "sentences", "words", *MEASURES, *ends, "interval_basis"]
        for whole in profiles:
            for each in whole.chapters if by_chapter else [whole]:
                numbers = [estimate.value for estimate in each.estimates.values()]
                numbers += [end for estimate in each.estimates.values() for end in estimate[1:]]
                yield [
                    *map(_as_text, (each.author, each.work or "")),
                    *[each.chapter, _as_text(each.heading)] * by_chapter,
                    *(each.sentences, each.words),
                    *("" if number is None else f"{number:.3f}" for number in numbers),
                    each.basis,
                ]

    return _to_csv(rows())
