"""HTML and XHTML, parsed as a browser does."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from my_library.text.documents import Document
from my_library.text.pieces import Kind
from my_library.text.readers.base import File, Reader
from my_library.text.readers.builder import Builder
from my_library.text.readers.xml import refuse_entities

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_BEGINNING = re.compile(r"(?:<\?xml[^>]*>\s*)?<!doctype\s+html", re.I)
_SELF_CLOSED = re.compile(r"<(?!br\b)([A-Za-z][\w:-]*+)((?:\s[^<>]*?)?)(?<![^\s\"']=)/>", re.I)
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"hgroup": 7}
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dir div dl dt fieldset
    figcaption figure footer form header hr legend li main menu nav ol p pre section summary table
    td th tr ul""".split()
) | set(_HEADINGS)
_UNSEEN = frozenset(
    """annotation audio button canvas datalist head iframe noembed noframes noscript rp rt script
    select style svg template textarea title video""".split()
)
_STYLE_OF_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
_STYLE_OF_CENTRED = re.compile(r"text-align\s*:\s*center", re.I)
_NOTE_MARK = re.compile(r"[\[(](?:\d{1,4}|[a-zA-Z*†‡]{1,3})[\])]|[*†‡]+\)?|(\d{1,4})\)?")
_NOTE_ID = re.compile(r"(?:sdfootnote|sdendnote|ftn|edn)\d+")

# What an element is, by its class, its role or its epub:type.
_MARKS = frozenset(
    """backlink fnanchor footnote-back footnote-backref footnote-ref headerlink linenum
    mw-editsection noteref pagebreak pageno pagenum pagenumber sdendnotesym sdfootnotesym
    x-ebookmaker-pageno""".split()
)
_KINDS: dict[Kind, frozenset[str]] = {
    "note": frozenset(
        """caption endnote endnotes footnote footnotes marginnote rearnote rearnotes sidenote
        tnote transnote""".split()
    ),
    "front": frozenset(
        """banner breadcrumb breadcrumbs copyright-page cover dedication foreword frontmatter
        halftitlepage imprint loi menu nav navbar navigation preface title-page titlepage
        toc""".split()
    ),
    "back": frozenset("afterword backmatter colophon contentinfo footer".split()),
    "verse": frozenset("gedicht line-block linegroup poem poetry song stanza vers verse".split()),
}


@Reader.register("html")
class HtmlReader(Reader):
    suffixes = (".html", ".htm", ".xhtml")
    roots = ("html",)

    def recognizes(self, file: File) -> bool:
        root = (file.root or "").lower()
        is_fragment = root in _BLOCKS | {"head", "meta", "title"} and file.suffix in ("", ".txt")
        return root == "html" or is_fragment or _BEGINNING.match(file.head) is not None

    def read(self, file: File) -> list[Document]:
        page, builder = parse_html(file.text, file.name), Builder(file)
        add_page(page, builder)
        if page.css_first("img, svg, frame, iframe, script"):
            builder.require_text()
        meta = {
            (each.attributes["name"] or "").lower(): each.attributes.get("content")
            for each in page.css("meta[name]")
        }
        title = page.css_first("head > title")
        attributes = page.root.attributes if page.root else {}
        return [
            builder.document(
                meta.get("dc.title") or (title.text() if title else None),
                meta.get("author") or meta.get("dc.creator"),
                attributes.get("lang") or attributes.get("xml:lang"),
            )
        ]


def parse_html(text: str, name: str) -> "LexborHTMLParser":
    """XHTML is parsed as HTML too, which forgives more, so its ``<title/>`` is written out."""
    from selectolax.lexbor import LexborHTMLParser

    refuse_entities(text, name)
    return LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", text))


def add_page(
    page: "LexborHTMLParser", builder: Builder, chapters: frozenset[str] = frozenset()
) -> None:
    """Add what a page shows. A chapter begins at each element whose id is among ``chapters``."""
    if page.body:
        walk = _Walk(builder, page.css_first("main:not([hidden]), [role=main]"), chapters)
        # Unclosed tags can nest deeper than Python's calls.
        stack = [walk.visit(page.body)]
        while stack:
            if (child := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(walk.visit(child))


class _Walk:
    def __init__(self, builder: Builder, main: "LexborNode | None", chapters: frozenset[str]):
        self.builder = builder
        self.chapters = chapters
        self.main = main.mem_id if main else None
        self.around_main = set()
        while main and (main := main.parent):
            self.around_main.add(main.mem_id)
        self.open_tags: list[str] = []

    def visit(self, node: "LexborNode") -> Iterator["LexborNode"]:
        """Add an element's own text, and yield each inner element when its turn comes."""
        tag, attributes = node.tag or "", node.attributes
        names = _names(attributes)
        if "chapter" in _names(attributes, ("epub:type", "role")) or node.id in self.chapters:
            with self.builder.block():
                self.builder.is_chapter = True
        if _is_unseen(node, names):
            return
        if tag == "br":
            self.builder.break_line()
        elif tag == "img" and len(initial := attributes.get("alt") or "") == 1:
            self.builder.add(initial)
        with self._context(node, tag, names):
            self.open_tags.append(tag)
            for child in node.iter(include_text=True):
                if child.is_element_node:
                    yield child
                elif child.is_text_node and "pre" in self.open_tags[-8:]:
                    self.builder.add_lines(child.text_content or "")
                elif child.is_text_node:
                    self.builder.add(child.text_content)
            self.open_tags.pop()

    def _context(
        self, node: "LexborNode", tag: str, names: set[str]
    ) -> AbstractContextManager[None]:
        builder, kind = self.builder, self._kind(node, tag, names)
        if kind == "note":
            return builder.aside()
        if tag == "q":
            return builder.quotation(node.text())
        if tag not in _BLOCKS:
            return builder.block(kind) if kind and self._is_beside_main(node) else nullcontext()
        if tag in _HEADINGS and kind in (None, "verse"):
            return builder.block("heading", _HEADINGS[tag])
        if builder.kind == "verse" and not any(
            each.tag == "br" or each.tag in _BLOCKS for each in node.traverse() if each != node
        ):
            builder.break_line()
            return nullcontext()
        return builder.block(kind, is_set_off=tag in ("p", "center") and _is_set_off(node))

    def _is_beside_main(self, node: "LexborNode") -> bool:
        is_beside = node.parent is not None and node.parent.mem_id in self.around_main
        return is_beside and node.mem_id != self.main and node.mem_id not in self.around_main

    def _kind(self, node: "LexborNode", tag: str, names: set[str]) -> Kind | None:
        if self.main and self._is_beside_main(node) and not names & _KINDS["note"]:
            return "front"
        if node.mem_id in self.around_main:
            return None
        if tag == "body":
            names = _names(node.attributes, ("epub:type",))
        elif node.id and tag not in _HEADINGS and tag != "section":  # Theirs repeat a heading.
            names = names | {"footnote" if _NOTE_ID.fullmatch(node.id) else node.id.lower()} - {
                *_KINDS["verse"]
            }
        for kind, words in _KINDS.items():
            if names & words:
                return kind
        if tag == "div" and node.attributes.get("title") in ("header", "footer"):
            return "back"  # The running heads of a page that LibreOffice wrote.
        if tag in ("aside", "figcaption") or tag == "pre" and node.css_first("code"):
            return "note"
        if tag in ("header", "footer") and not {"article", "section", "main", "blockquote"} & {
            *self.open_tags
        }:
            return "back" if tag == "footer" else None if node.css_first("h1, h2") else "front"
        return "front" if tag == "nav" or _is_menu(node, tag) else None


def _names(
    attributes: dict[str, str | None], keys: tuple[str, ...] = ("class", "role", "epub:type")
) -> set[str]:
    if not attributes:
        return set()
    words = " ".join([attributes.get(key) or "" for key in keys]).lower().split()
    return {word.rpartition(":")[2].removeprefix("doc-") for word in words}


def _is_unseen(node: "LexborNode", names: set[str]) -> bool:
    """What a browser does not show, page numbers, and the marks that point to a note or back."""
    attributes = node.attributes
    if node.tag in _UNSEEN or names & _MARKS and len(node.text().strip()) <= 16:
        return True
    if "hidden" in attributes or _STYLE_OF_HIDDEN.search(attributes.get("style") or ""):
        return node.tag != "body" and not names & _KINDS["note"]
    if node.tag != "a" or "#" not in (attributes.get("href") or ""):
        return False
    mark = _NOTE_MARK.fullmatch(node.text().strip())
    is_raised = node.parent is not None and node.parent.tag == "sup" or node.css_first("sup")
    return bool(mark and (not mark[1] or is_raised or names & _KINDS["note"]))


def _letters(node: "LexborNode") -> int:
    return sum(map(str.isalpha, node.text()))


def _is_menu(node: "LexborNode", tag: str) -> bool:
    """Several links with hardly any other text."""
    if tag in ("p", "div"):
        tags = [each.tag for each in node.iter()]
        if tags.count("a") < 2 or _BLOCKS.intersection(tags):
            return False
    elif tag not in ("ul", "ol", "table"):
        return False
    links = node.css("a[href]")
    return len(links) > 1 and sum(map(_letters, links)) > 0.9 * _letters(node)


def _is_set_off(node: "LexborNode") -> bool:
    """Whether a paragraph is centred or all bold."""
    attributes, first = node.attributes, next(node.iter(), None)
    return bool(
        node.tag == "center"
        or (attributes.get("align") or "").lower() == "center"
        or _STYLE_OF_CENTRED.search(attributes.get("style") or "")
        or (first and first.tag in ("b", "strong") and first.text().strip() == node.text().strip())
    )
