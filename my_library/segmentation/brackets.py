"""Bracketed treebanks with any labels, and their conversion to our scheme."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from my_library.configs import load_language
from my_library.errors import InputError
from my_library.segmentation.nodes import Node
from my_library.segmentation.spans import MAX_DEPTH, SEG, Paragraph, S, Span, has_word
from my_library.text.documents import Block, Document
from my_library.text.files import split_lines
from my_library.text.languages import Language
from my_library.text.marks import BRACKETS, DASHES, QUOTES
from my_library.text.pairing import pair_marks
from my_library.text.readers import File, Reader
from my_library.text.tokens import Token, is_punctuation

_ITEM = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|[^\s()]+")
_BEGINNING = re.compile(r"(?:\([A-Z-]*\s*)+\([A-Z$]+\s+[^\s()]+\)")
_MAX_NESTING = 4 * MAX_DEPTH


def to_brackets(node: Node) -> str:
    """A tree on one line. A leaf is as it reads, and its brackets become -LRB- and -RRB-."""
    if node.text is None:
        return f"({' '.join([node.label, *map(to_brackets, node.children)])})"
    return f"({node.label} {node.form.replace('(', '-LRB-').replace(')', '-RRB-')})"


@dataclass
class BracketedDocument(Document):
    """``trees`` has one tree for each block."""

    trees: list[Node] = field(default_factory=list)


@Reader.register("brackets")
class BracketReader(Reader):
    suffixes = (".mrg", ".trees")

    def recognizes(self, file: File) -> bool:
        return _BEGINNING.match(file.head) is not None and file.text.rstrip().endswith("))")

    def read(self, file: File) -> list[BracketedDocument]:
        trees, language = list(parse_brackets(file.text, file.name)), load_language("und")
        texts = [_join([leaf.text or "" for leaf in each.leaves()], language)[0] for each in trees]
        starts = accumulate((len(text) + 2 for text in texts), initial=0)
        blocks = [
            Block("paragraph", at, at + len(text)) for text, at in zip(texts, starts, strict=False)
        ]
        return [
            BracketedDocument(
                file.name,
                "\n\n".join(texts),
                blocks,
                stated_language=file.language,
                lines=file.lines,
                trees=trees,
            )
        ]


def parse_brackets(content: str, path: str) -> Iterator[Node]:
    """The trees of a file, on one line each or not. Offsets count the leaves, a space apart."""
    text = "\n".join(split_lines(content))
    stack: list[Node] = []
    offset = opened_at = 0

    def error(position: int, cause: str) -> InputError:
        return InputError(f"{path}:{text.count(chr(10), 0, position) + 1}: {cause}")

    for item in _ITEM.finditer(text):
        tag, word, label = item.groups()
        if label is not None:
            if not stack:
                offset, opened_at = 0, item.start()
            if len(stack) == _MAX_NESTING:
                raise error(item.start(), f"the tree is nested more than {_MAX_NESTING} deep")
            stack.append(Node(label, offset, offset))
        elif not stack:
            raise error(item.start(), f"unbalanced brackets: {item[0]!r} is outside any tree")
        elif tag is not None:
            word = word.replace("-LRB-", "(").replace("-RRB-", ")")
            stack[-1].children.append(Node(tag, offset, offset + len(word), text=word))
            offset += len(word) + 1
        elif item[0] != ")":
            raise error(item.start(), f"expected a leaf such as (W {item[0]}), found the bare word")
        elif not (node := stack.pop()).children:
            raise error(item.start(), f"the node {node.label!r} is empty")
        else:
            node.end = offset - 1
            if stack:
                stack[-1].children.append(node)
            else:
                yield node
    if stack:
        raise error(opened_at, "unbalanced brackets: the tree that begins here is never closed")


def to_paragraph(tree: Node, language: Language) -> tuple[str, Paragraph]:
    """A bracketed tree as running text and spans.

    Only ``S`` and ``SEG`` make spans; other nodes give way to their children. A tree whose
    paragraph is a ``P`` is in the style of Hildebrand et al.'s data file, and is converted.
    """
    leaves = tree.leaves()
    index = {leaf.start: at for at, leaf in enumerate(leaves)}
    text, tokens = _join([leaf.text or "" for leaf in leaves], language)

    def spans(node: Node) -> list[Span]:
        children = [span for child in node.children for span in spans(child)]
        if node.label not in (S, SEG) or node.text is not None:
            return children
        span = Span(node.label, index[node.start], index.get(node.end + 1, len(leaves)), children)
        return [span] if has_word(tokens, span.start, span.end) else []

    sentences = spans(tree)
    edges = [0, *(edge for each in sentences for edge in (each.start, each.end)), len(tokens)]
    if edges[::2] != edges[1::2] or any(each.label != S for each in sentences):
        sentences = [Span(S, 0, len(tokens), sentences)]
    if any(child.label == "P" for child in tree.children):
        sentences = [each._replace(children=_from_lds(tokens, each.children)) for each in sentences]
    return text, Paragraph(tokens, sentences, language)


def _join(forms: list[str], language: Language) -> tuple[str, list[Token]]:
    """Put the usual spaces back between tokens."""
    spaced = [Token(form, 2 * at, 2 * at + 1) for at, form in enumerate(forms)]
    pairs = pair_marks(spaced, language).pairs
    text, tokens = "", []
    for at, form in enumerate(forms):
        clings = is_punctuation(form) and at not in pairs and form not in DASHES
        if at and not clings and at - 1 not in pairs:
            text += " "
        tokens.append(Token(form, len(text), len(text) + len(form)))
        text += form
    return text, tokens


def _is_as_wide(inner: Span, outer: Span) -> bool:
    return inner.start == outer.start and inner.end == outer.end


def _from_lds(tokens: list[Token], spans: list[Span]) -> list[Span]:
    """In the authors' file every piece between commas is a SEG, and a subordinate one is wrapped.

    So a SEG stays only if it is such a wrapper, a bracket or a quotation. In a quotation, the inner
    SEG are its sentence.
    """
    converted = []
    for span in spans:
        inner = span
        while len(inner.children) == 1 and _is_as_wide(inner.children[0], span):
            inner = inner.children[0]
        children = _from_lds(tokens, inner.children)
        first, last = tokens[span.start].form, tokens[span.end - 1].form
        is_quotation = first in QUOTES and last in QUOTES
        if is_quotation and inner.children:
            children = [Span(S, span.start + 1, span.end - 1, children)]
        if is_quotation or BRACKETS.get(first) == last or inner is not span:
            children = [span._replace(children=children)]
        converted += children
    return converted
