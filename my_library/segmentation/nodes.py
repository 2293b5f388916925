"""Segment trees with character offsets: what users get."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from my_library.drawable import Drawable
from my_library.segmentation.resuming import resumes
from my_library.segmentation.spans import SPEECH, Paragraph, S, Span, depth, walk
from my_library.text.marks import touches_previous
from my_library.text.tokens import Token, clean, is_punctuation


@dataclass(slots=True)
class Node:
    """An ``S`` or ``SEG`` with children, or a leaf with text: a word ``W`` or punctuation ``C``.

    A ``SEG`` has a ``kind``. ``continues`` is the start of the ``S`` that this one resumes.
    ``running_text`` is a leaf's part of its document's, where that differs from ``text``.
    """

    label: str
    start: int
    end: int
    children: list["Node"] = field(default_factory=list)
    text: str | None = None
    continues: int | None = None
    kind: str | None = field(default=None, kw_only=True)
    running_text: str | None = field(default=None, kw_only=True, repr=False)

    @property
    def form(self) -> str:
        """A leaf's text as it reads: whole, if it was broken at a line or page end."""
        text = self.running_text or self.text or ""
        return text if text.isalpha() else clean(text)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        return walk([self])

    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if node.text is not None]

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {"label": self.label, "start": self.start, "end": self.end}
        if self.text is not None:
            record["text"] = self.text
            return record
        if self.kind is not None:
            record["kind"] = self.kind
        if self.continues is not None:
            record["continues"] = self.continues
        record["children"] = [child.to_json() for child in self.children]
        return record


@dataclass(slots=True)
class SentenceTree(Node, Drawable):
    """A top-level sentence. ``paragraph`` counts from 0, and ``depth`` is its levels of ``SEG``."""

    source: str | None = None
    paragraph: int = 0
    depth: int = 0
    chapter: int = 0

    def to_json(self) -> dict[str, Any]:
        place = {"source": self.source, "chapter": self.chapter, "paragraph": self.paragraph}
        return place | {"depth": self.depth} | Node.to_json(self)


def is_inner_stop(tokens: Sequence[Token], index: int, end: int) -> bool:
    """Whether a full stop belongs to the word before it, because its stretch of text goes on."""
    return (
        tokens[index].form == "."
        and index + 1 < end
        and touches_previous(tokens, index)
        and not is_punctuation(tokens[index - 1].form)
        and (tokens[index + 1].form == "," or not is_punctuation(tokens[index + 1].form))
    )


def to_tree(text: str, paragraph: Paragraph, sentence: Span, number: int = 0) -> SentenceTree:
    tokens = paragraph.tokens
    start, end = tokens[sentence.start].start, tokens[sentence.end - 1].end
    children = _children(text, paragraph, sentence)
    return SentenceTree(S, start, end, children, paragraph=number, depth=depth(sentence))


def _leaves(text: str, tokens: Sequence[Token], start: int, end: int) -> list[Node]:
    leaves: list[Node] = []
    for index in range(start, end):
        form, first, last = tokens[index]
        label = "C" if is_punctuation(form) else "W"
        if form == "." and leaves and is_inner_stop(tokens, index, end):
            label, first = "W", leaves.pop().start
        leaves.append(Node(label, first, last, [], text[first:last]))
    return leaves


def _children(text: str, paragraph: Paragraph, span: Span) -> list[Node]:
    tokens = paragraph.tokens
    nodes: list[Node] = []
    position = span.start
    speech: Span | None = None
    for child in span.children:
        nodes += _leaves(text, tokens, position, child.start)
        start, end = tokens[child.start].start, tokens[child.end - 1].end
        inner = _children(text, paragraph, child)
        nodes.append(Node(child.label, start, end, inner, kind=child.kind))
        if child.kind == SPEECH:
            if speech and resumes(paragraph, speech, child, span.end):
                first = next(node for node in inner if node.label == S)
                last = next(each for each in reversed(speech.children) if each.label == S)
                first.continues = tokens[last.start].start
            speech = child
        position = child.end
    return nodes + _leaves(text, tokens, position, span.end)
