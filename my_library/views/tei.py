"""TEI P5 with sentences, clauses and speech, which ``readers/tei.py`` reads back as it stands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.metadata import version
from itertools import groupby, takewhile

from my_library.segmentation.nodes import Node, SentenceTree
from my_library.segmentation.spans import SPEECH, S
from my_library.text.documents import Block
from my_library.text.readers.verbatim import APPLICATION
from my_library.views.books import Book, resumed_starts

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NAMESPACE = 'xmlns="http://www.tei-c.org/ns/1.0"'
_LINE_BREAK = re.compile(r"[\r\n\f\x85\u2028\u2029]\s*")
_SPACES = re.compile(r"[\t\v\x1c-\x1f]")
_NO_XML = re.compile(r"[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")
_TAGS = {"paragraph": "p", "heading": "head", "note": "note"}
_PARTS = {(False, True): ' part="I"', (True, True): ' part="M"', (True, False): ' part="F"'}

_Paragraph = tuple[Block, str]


def _escape(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    if text.isprintable():
        return text
    return _NO_XML.sub("\ufffd", _SPACES.sub(" ", _LINE_BREAK.sub("\n<lb/>", text)))


def _inline(text: str, start: int, end: int, trees: Sequence[SentenceTree], shift: int) -> str:
    """``text[start:end]`` with tags. ``shift`` is what the trees' offsets count from."""
    pieces: list[str] = []
    position = start

    def add_tag(tag: str, offset: int) -> int:
        pieces.append(_escape(text[position : offset + shift]) + tag)
        return offset + shift

    def add(node: Node) -> None:
        nonlocal position
        if node.label == S:
            part = _PARTS.get((node.continues is not None, node.start in resumed), "")
            name, attributes = "s", part if node is not tree else ""
        else:
            name, attributes = (
                ("said", "") if node.kind == SPEECH else ("seg", f' type="{node.kind}"')
            )
        position = add_tag(f"<{name}{attributes}>", node.start)
        for child in node.children:
            if child.children:
                add(child)
        position = add_tag(f"</{name}>", node.end)

    for tree in trees:
        resumed = set(resumed_starts(tree))
        add(tree)
    return "".join(pieces) + _escape(text[position:end])


def _element(block: Block, content: str) -> str:
    if tag := _TAGS.get(block.kind):
        return f"<{tag}>{content}</{tag}>\n"
    return f'<ab type="{block.kind}">{content}</ab>\n'


def _matter(name: str, paragraphs: Sequence[_Paragraph]) -> str:
    inner = "".join(f"<p>{content}</p>\n" for _, content in paragraphs)
    return inner and f"<{name}>\n<div>\n{inner}</div>\n</{name}>\n"


def _body(paragraphs: Iterable[_Paragraph]) -> Iterator[str]:
    """TEI has headings only at the top of a division, so a later one opens a section."""
    for chapter, of_chapter in groupby(paragraphs, lambda each: each[0].chapter):
        yield f'<div type="chapter" n="{chapter}">\n' if chapter else "<div>\n"
        has_text = in_section = False
        for block, content in of_chapter:
            if block.kind == "heading" and has_text:
                yield "</div>\n" * in_section + '<div type="section">\n'
                has_text, in_section = False, True
            has_text |= block.kind not in ("heading", "note")
            yield _element(block, content)
        yield "</div>\n" * (1 + in_section)


@cache
def _encoding() -> str:
    release = re.match(r"\d+(?:\.\d+){0,3}", version("my_library"))
    return (
        f'<encodingDesc>\n<appInfo><application ident="{APPLICATION}" '
        f'version="{release[0] if release else 0}"><label>allennlp segment</label></application>'
        '</appInfo>\n<editorialDecl><quotation marks="all"/><segmentation><p>Sentences (s), direct '
        "speech (said), and clauses, quoted phrases and insertions (seg) were marked by a program."
        "</p></segmentation></editorialDecl>\n</encodingDesc>\n"
    )


def _header(title: str, author: str, source: str, more: str = "") -> str:
    byline = author and f"<author>{_escape(author)}</author>"
    return (
        f"<teiHeader>\n<fileDesc>\n<titleStmt><title>{_escape(title)}</title>{byline}</titleStmt>\n"
        "<publicationStmt><p>Unpublished.</p></publicationStmt>\n"
        f"<sourceDesc><p>{_escape(source)}</p></sourceDesc>\n</fileDesc>\n{more}</teiHeader>\n"
    )


def to_tei_element(book: Book) -> str:
    """One ``<TEI>``, for ``to_tei_file``."""
    document = book.document
    assert document is not None
    by_block, text = dict(book.paragraphs()), document.running_text
    # The offsets of a treebank's sentence point into its own text.
    is_shifted = document.sentences is not None
    paragraphs = [
        (each, _inline(text, each.start, each.end, by_block.get(each, ()), each.start * is_shifted))
        for each in document.blocks
    ]
    front = list(
        takewhile(lambda each: each[0].kind == "front" and not each[0].chapter, paragraphs)
    )
    body, end = paragraphs[len(front) :], len(paragraphs) - len(front)
    while end > 1 and body[end - 1][0].kind == "back":
        if body[end - 1][0].chapter != body[end - 2][0].chapter:
            break
        end -= 1
    is_code = re.fullmatch("[a-z]{2,3}", document.language or "")
    language = f' xml:lang="{document.language}"' if is_code else ""
    return (
        f"<TEI {_NAMESPACE}>\n{_header(book.title, book.author, book.source, _encoding())}"
        f"<text{language}>\n{_matter('front', front)}"
        f"<body>\n{''.join(_body(body[:end])) or '<p/>'}</body>\n"
        f"{_matter('back', body[end:])}</text>\n</TEI>\n"
    )


def to_tei_file(elements: Iterable[str]) -> list[str]:
    """Several texts make a ``<teiCorpus>``."""
    texts = list(elements)
    if len(texts) > 1:
        header = _header(f"{len(texts):,} segmented texts", "", "Each text names its source.")
        texts = [f"<teiCorpus {_NAMESPACE}>\n{header}", *texts, "</teiCorpus>\n"]
    return texts and [_DECLARATION, *texts]
