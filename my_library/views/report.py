"""The report of a book: its text with marked nodes, a profile, and its deepest sentences."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from html import escape
from itertools import groupby
from typing import NamedTuple

import numpy
from markupsafe import Markup

from my_library.segmentation.counts import COLUMNS, count_trees
from my_library.segmentation.nodes import Node, SentenceTree
from my_library.segmentation.spans import CLAUSE_KINDS, SPEECH, S
from my_library.segmentation.stylometry import MEASURES, WORDS
from my_library.text.documents import RUNNING_KINDS, Block
from my_library.views.books import Book, resumed_starts
from my_library.views.formats import spaced

PROFILE = ("speech_share", "narration_clauses_per_100_words", "speech_clauses_per_100_words")
_DEEPEST = 10
_MAX_HEIGHT = 4  # A line has room for so many boxes around each other.
_FOLDED = {"front": "Front matter", "back": "Back matter"}


class Summary(NamedTuple):
    """A chapter or a whole book, with its values for the measures of the ``PROFILE``."""

    id: str
    name: str
    sentences: int
    words: int
    values: list[float | None]


class Sentence(NamedTuple):
    clause_depth: int
    id: str
    chapter: str
    tree: SentenceTree

    @property
    def text(self) -> str:
        return "".join(gap + leaf.form for gap, leaf in spaced(self.tree))


class Report(NamedTuple):
    """``peaks`` has, for each measure of the ``PROFILE``, the value of a full bar."""

    title: str
    author: str
    whole: Summary
    chapters: list[Summary]
    peaks: list[float]
    deepest: list[Sentence]
    text: Markup

    @property
    def clause_depth(self) -> int:
        return self.deepest[0].clause_depth if self.deepest else 1


class _Drawn(NamedTuple):
    """``height`` counts the boxes in a node, and ``clause_depth`` is the greatest in it."""

    html: str
    height: int
    clause_depth: int


def _draw(node: Node, prefix: str, clauses: int, resumed: set[int], id_: str = "") -> _Drawn:
    kind = node.kind
    clauses = 0 if kind == SPEECH else clauses + (kind in CLAUSE_KINDS)
    html, text, position, height, deepest = "", "", node.start, 0, clauses
    for child in node.children:
        if child.start > position:
            text += " "
        position = child.end
        if child.children:
            inner = _draw(child, prefix, clauses, resumed)
            html, text = html + escape(text, False) + inner.html, ""
            height, deepest = max(height, inner.height), max(deepest, inner.clause_depth)
        else:
            text += child.form
    html += escape(text, False)
    if node.label != S:
        height = min(height + 1, _MAX_HEIGHT)
        opening = f'<span class="SEG {kind} h{height}" data-depth="{clauses}">'
    elif id_:
        opening = f'<span class="S" id="{id_}">'
    elif node.start in resumed:
        opening = f'<span class="S resumed" id="{prefix}-{node.start}">'
    else:
        opening = '<span class="S">'
    if node.continues is not None:
        opening += f'<a href="#{prefix}-{node.continues}" title="resumes earlier speech"></a>'
    return _Drawn(f"{opening}{html}</span>", height, deepest)


def _summary(id_: str, name: str, counts: numpy.ndarray) -> Summary:
    sentences, words = counts[COLUMNS.index("sentences")], counts[WORDS].sum()
    values = [MEASURES[each].value(counts) for each in PROFILE]
    return Summary(id_, name, int(sentences), int(words), values)


def _draw_chapter(
    paragraphs: Sequence[tuple[Block, list[SentenceTree]]], id_: str, name: str, found: list
) -> Iterator[str]:
    """Adds the counted sentences to ``found``."""
    for folded, run in groupby(paragraphs, lambda each: _FOLDED.get(each[0].kind)):
        yield f'<details class="matter"><summary>{folded}</summary>\n' if folded else ""
        for block, trees in run:
            prefix, sentences = f"{id_}-{trees[0].paragraph}", []
            for tree in trees:
                own = f"{prefix}s{tree.start}"
                drawn = _draw(tree, prefix, 0, set(resumed_starts(tree)), own)
                sentences.append(drawn.html)
                if drawn.clause_depth > 1 and block.kind in RUNNING_KINDS:
                    found.append(Sentence(drawn.clause_depth, own, name, tree))
            tag = "h3" if block.kind == "heading" else "p"
            classes = "text" if block.kind in ("paragraph", "heading") else f"text {block.kind}"
            yield f'<{tag} class="{classes}">{" ".join(sentences)}</{tag}>\n'
        yield "</details>\n" if folded else ""


def to_report(book: Book, number: int) -> Report:
    """``number`` tells the ids of a page's books apart."""
    headings = book.document.headings if book.document else {}
    chapters, html, total = [], [], numpy.zeros(len(COLUMNS), int)
    found: list[Sentence] = []
    for chapter, run in groupby(book.paragraphs(), lambda each: each[0].chapter):
        paragraphs, id_ = list(run), f"b{number}-c{chapter}"
        name = headings.get(chapter) or (f"Chapter {chapter}" if chapter else "Opening")
        counted = (trees for block, trees in paragraphs if block.kind in RUNNING_KINDS)
        counts = numpy.array(count_trees(tree for trees in counted for tree in trees))
        total += counts
        if counts.any():
            chapters.append(_summary(id_, name, counts))
        html.append(f'<section class="chapter" id="{id_}">\n')
        if chapter and book.document and not headings.get(chapter):
            html.append(f'<h3 class="text">{name}</h3>\n')
        html += [*_draw_chapter(paragraphs, id_, name, found), "</section>\n"]
    peak = max((rate or 0 for each in chapters for rate in each.values[1:]), default=0) or 1
    return Report(
        book.title,
        book.author,
        _summary(f"b{number}", book.title, total),
        chapters,
        [1, peak, peak],
        nlargest(_DEEPEST, found, lambda each: each.clause_depth),
        Markup("".join(html)),
    )
