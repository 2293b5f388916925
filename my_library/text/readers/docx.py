"""DOCX, as it reads with all tracked changes accepted."""

import re
from xml.etree.ElementTree import Element

from my_library.errors import InputError
from my_library.text.documents import Document, join_names
from my_library.text.pieces import Kind
from my_library.text.readers.base import File, Reader
from my_library.text.readers.builder import Builder
from my_library.text.readers.packed import Package, holds, resolve
from my_library.text.readers.xml import text_of

_HEADING = re.compile(r"(?:heading|überschrift|titre) ?(\d)")
_STYLES: dict[Kind, re.Pattern[str]] = {
    "heading": re.compile("title|titel"),
    "front": re.compile(
        r"subtitle|untertitel|author|autor|date|(?:toc|contents|(?:inhalts)?verzeichnis) ?"
        r"(?:\d|heading|überschrift)"
    ),
    "note": re.compile(r"(?:\w+ )?caption|beschriftung|source code"),
    "verse": re.compile("verse?|poem|poetry|gedicht|strophe"),
}
_UNREAD = frozenset("del Fallback moveFrom pPr rPr rt sdtPr sectPr tblPr tcPr".split())
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-", "softHyphen": "\xad"}
_NOTES = {f"{name}Reference": name for name in ("footnote", "endnote", "comment")}


@Reader.register("docx")
class DocxReader(Reader):
    suffixes = (".docx",)

    def recognizes(self, file: File) -> bool:
        return holds(file, "word/document.xml")

    def read(self, file: File) -> list[Document]:
        package = Package(file, "DOCX")
        top = _find_parts(package, "")
        main = top.get("officeDocument", "word/document.xml")
        body = package.open(main).parse_xml().find("body")
        if body is None:
            raise InputError(f"{file.name}: not a Word document (it has no body)")
        parts = _find_parts(package, main) | top

        def load(part: str) -> Element:
            name = parts.get(part, resolve(main, f"{part}.xml"))
            return package.open(name).parse_xml() if name in package else Element(part)

        styles, properties = load("styles"), load("core-properties")
        notes = {
            (name, note.get("id")): note for name in _NOTES.values() for note in load(f"{name}s")
        }
        walk = _Walk(Builder(file), {each.get("styleId"): each for each in styles}, notes)
        walk.add_all(body)
        if any(each.tag in ("drawing", "pict") for each in body.iter()):
            walk.builder.require_text()
        return [
            walk.builder.document(
                walk.named("title", "titel") or properties.findtext("title"),
                walk.named("author", "autor") or properties.findtext("creator"),
                properties.findtext("language") or _value(styles, "docDefaults//lang"),
            )
        ]


def _find_parts(package: Package, base: str) -> dict[str, str]:
    """The members that a member refers to, by the last word of their type."""
    name = resolve(base, f"_rels/{base.rpartition('/')[2]}.rels")
    return {
        each.get("Type", "").rpartition("/")[2]: resolve(base, each.get("Target", ""))
        for each in (package.open(name).parse_xml() if name in package else [])
    }


def _value(element: Element, path: str) -> str | None:
    found = _find(element, path)
    return None if found is None else found.get("val", "true")


def _find(element: Element, path: str) -> Element | None:
    """A path is followed in Python, so the far quicker search for single tags comes first."""
    first, _, rest = path.partition("/")
    child = element.find(first)
    if child is None or not rest:
        return child
    return child.find(f"./{rest}") if rest[0] == "/" else _find(child, rest)


def _is_on(element: Element, path: str) -> bool:
    return _value(element, path) in ("true", "1", "on")


class _Walk:
    def __init__(
        self,
        builder: Builder,
        styles: dict[str | None, Element],
        notes: dict[tuple[str, str | None], Element],
    ) -> None:
        self.builder = builder
        self.styles = styles
        self.notes = notes
        self.first_of_style: dict[str, Element] = {}
        self.unfinished: list[Element] = []  # Paragraphs that go on in the next one.

    def named(self, *styles: str) -> str | None:
        """The text of the first paragraph in one of these styles."""
        found = [self.first_of_style[style] for style in styles if style in self.first_of_style]
        return join_names("".join(map(_characters, each.iter())) for each in found[:1])

    def add_all(self, parent: Element) -> None:
        """Add a body, note, box or cell, out of which no paragraph runs on."""
        outer, self.unfinished = self.unfinished, []
        self._add_children(parent)
        if self.unfinished:
            self._add_paragraph(self.unfinished.pop())
        self.unfinished = outer

    def _add_children(self, parent: Element) -> None:
        for element in parent:
            if element.tag not in _UNREAD:
                self._add(element)

    def _add(self, element: Element) -> None:
        builder, tag = self.builder, element.tag
        if characters := _characters(element):
            builder.add(characters)
        elif tag == "br" and element.get("type") in ("page", "column"):
            builder.add("\n")
            builder.gap += 3
        elif tag in ("br", "cr"):
            builder.break_line()
        elif tag == "p" and _runs_on(element):
            self.unfinished.append(element)
        elif tag == "p":
            self._add_paragraph(element)
        elif tag == "tc":
            self.add_all(element)
        elif tag == "txbxContent":
            with builder.aside("paragraph"):
                self.add_all(element)
        elif tag in _NOTES:
            # Each note is read once, so notes that refer to each other come to an end.
            if (note := self.notes.pop((_NOTES[tag], element.get("id")), None)) is not None:
                with builder.aside():
                    self.add_all(note)
        elif tag == "sdt" and _value(element, "sdtPr//docPartGallery") == "Table of Contents":
            with builder.block("front"):
                self.add_all(element)
        elif tag == "altChunk":
            raise InputError(f"{builder.file.name}: holds an embedded file; save it anew in Word")
        elif tag != "r" or not _is_on(element, "rPr/vanish"):
            self._add_children(element)

    def _add_paragraph(self, paragraph: Element) -> None:
        parts, self.unfinished = [*self.unfinished, paragraph], []
        runs = (run for run in paragraph.iter("r") if text_of(run))
        is_set_off = _value(paragraph, "pPr/jc") == "center" or all(
            _is_on(run, "rPr/b") for run in runs
        )
        if next(paragraph.iter("r"), None) is None:
            self.builder.gap += 1
        with self.builder.block(*self._role(paragraph), is_set_off=is_set_off):
            for part in parts:
                self._add_children(part)

    def _role(self, paragraph: Element) -> tuple[Kind | None, int]:
        """The kind and level that a paragraph has by itself, by its style or by that one's base."""
        styles = {"": paragraph}
        key = _value(paragraph, "pPr/pStyle")
        while key:
            style = self.styles.get(key, Element("style"))
            if (name := (_value(style, "name") or key).lower()) in styles:
                break
            styles[name], key = style, _value(style, "basedOn")
        for name, style in styles.items():
            self.first_of_style.setdefault(name, paragraph)
            if heading := _HEADING.fullmatch(name):
                return "heading", int(heading[1]) + 1
            for kind, pattern in _STYLES.items():
                if pattern.fullmatch(name):
                    return kind, int(kind == "heading")
            if (level := _value(style, "pPr/outlineLvl") or "").isdecimal():
                return ("heading", int(level) + 2) if int(level) < 9 else (None, 0)
        return None, 0


def _characters(element: Element) -> str:
    return element.text or "" if element.tag == "t" else _CHARACTERS.get(element.tag, "")


def _runs_on(paragraph: Element) -> bool:
    """Whether the end of a paragraph was deleted, or it holds only a large initial."""
    frame = _find(paragraph, "pPr/framePr")
    return (frame is not None and frame.get("dropCap") == "drop") or any(
        _find(paragraph, path) is not None for path in ("pPr/rPr/del", "pPr/rPr/moveFrom")
    )
