"""TEI P5 and P4: one document for each text of a file."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from xml.etree.ElementTree import Element

from my_library.errors import InputError
from my_library.text.documents import Document, join_names
from my_library.text.pieces import Kind
from my_library.text.readers.base import File, Reader
from my_library.text.readers.builder import BREAK, Builder
from my_library.text.readers.verbatim import APPLICATION, VerbatimBuilder
from my_library.text.readers.xml import text_of

_DIVISION = re.compile(r"div\d?")
_BLOCKS = frozenset(
    """ab argument body byline castItem castList cell closer dateline docAuthor docEdition
    docImprint docTitle epigraph floatingText group item lg line list listBibl opener p postscript
    row salute signed sp table text titlePart trailer u""".split()
)
_ASIDES = frozenset("figDesc figure note speaker stage".split())
_UNREAD = frozenset(
    """del desc facsimile fLib fs fvLib fw gap index interp interpGrp rdg spanGrp surplus
    teiHeader""".split()
)
_LINE_ENDS = frozenset("cb lb pb".split())
_WORDS = frozenset("addName forename genName nameLink roleName s surname w".split())
_PREFERRED = ("corr", "reg", "expan", "lem")
_TYPES: dict[Kind, list[str]] = {
    "front": "contents dedication foreword frontispiece liminal preface titlepage toc".split(),
    "back": "advertisement afterword appendix colophon imprint index".split(),
    "note": "endnotes footnotes notes".split(),
}
_AB_TYPES: dict[str, Kind] = {"verse": "verse", "front": "front", "back": "back"}
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_FALSE = ("false", "0")
_RENDITIONS = ("rend", "rendition", "style")
_MARKS = re.compile(r"""(?<!un)(?<!no)(?<!no[-_ ])quot|\b(?:[lr]?[ds]quo?|[ds]q|pre ?\()|[»«„“"]""")
# An attribute that no file can have, for the label of an element in the markup.
_LABEL = " label"
_NOTE_MARK = re.compile(r"[\[(](?:\d{1,4}|\w)[\])]|[*†‡]+\)?|\d{1,4}\)")


@Reader.register("tei")
class TeiReader(Reader):
    suffixes = (".xml", ".tei")
    roots = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")

    def read(self, file: File) -> Iterator[Document]:
        root = file.parse_xml()
        if root.tag not in self.roots:
            raise InputError(f"{file.name}: expected the root <TEI>, found <{root.tag}>")
        if root.find(".//include[@href]") is not None:
            raise InputError(
                f"{file.name}: other files are not included; merge them, as with xmllint --xinclude"
            )
        works = [each for each in root.iter() if each.tag in ("TEI", "TEI.2")]
        for number, work in enumerate(works, start=1):
            is_ours = work.find(f"teiHeader//application[@ident='{APPLICATION}']") is not None
            builder = VerbatimBuilder(file) if is_ours else Builder(file)
            _find_labels(work, untyped="SEG" if is_ours else "")
            _find_quotations(work, root)
            for text in work.findall("text") or work.findall("sourceDoc"):
                if not is_ours:
                    _divide_lone_paragraph(text)
                _add(text, builder, depth=1)
            titles = work.findall("teiHeader/fileDesc/titleStmt/title")
            titles.sort(key=lambda title: title.get("type") != "main")
            authors = work.iterfind("teiHeader/fileDesc/titleStmt/author")
            languages = [each.get("lang") for each in [*work.findall("text"), work]]
            languages += [each.get("ident") for each in work.iterfind("teiHeader//language")]
            yield builder.document(
                text_of(titles[0]) if titles else None,
                join_names(map(_name, authors)),
                next(filter(None, languages), None),
                source=None if work is root and len(works) == 1 else f"{file.name}:{number}",
            )


def _name(author: Element) -> str:
    parts = [text_of(each) for tag in ("forename", "surname") for each in author.iter(tag)]
    return " ".join(parts) or text_of(author)


def _find_labels(work: Element, untyped: str) -> None:
    """Sentences, speech and typed segments, from which a segmenter can learn."""
    for element in work.iter():
        if element.tag == "s":
            element.set(_LABEL, "S")
        elif element.tag in ("seg", "cl"):
            element.set(_LABEL, element.get("type") or untyped)
        elif element.tag == "said":
            is_direct = "direct" in element.get("mode", "direct").split()
            is_direct &= element.get("direct") not in _FALSE
            element.set(_LABEL, "speech" if is_direct else "indirect")


def _find_quotations(work: Element, root: Element) -> None:
    """Leave the tag ``q`` on just those elements that stand for quotation marks.

    Their own rendition shows that, or else the header. If neither does, only a ``<q>`` is taken to.
    """
    headers = [each.find("teiHeader//quotation") for each in (work, root)]
    kept = next((each.get("marks") for each in headers if each is not None), None)
    for element in work.iter():
        if element.tag not in ("q", "said"):
            continue
        if rendition := " ".join(element.get(key, "") for key in _RENDITIONS).strip():
            has_marks = _MARKS.search(rendition.lower()) is not None
        else:
            has_marks = kept == "none" or element.tag == "q" and kept != "all"
        element.tag = "q" if has_marks and element.get("direct") not in _FALSE else "said"


def _divide_lone_paragraph(text: Element) -> None:
    """If one element holds all the text, only blank lines are left to show the paragraphs."""
    blocks = [each for each in text.iterfind("body//*") if each.tag in _BLOCKS or each.tag == "l"]
    for element in blocks[0].iter() if len(blocks) == 1 else ():
        element.text = _BLANK_LINE.sub(2 * BREAK, element.text or "")
        element.tail = _BLANK_LINE.sub(2 * BREAK, element.tail or "")


def _add(element: Element, builder: Builder, depth: int) -> None:
    """``depth`` is the level of a heading in this place."""
    tag = element.tag
    if tag in _UNREAD or tag == "ref" and _is_note_mark(element):
        return
    if tag in _LINE_ENDS and element.get("break") == "no":
        builder.join_word()
    elif tag == "lb" and (
        builder.file.lines in ("paragraphs", "sentences") or isinstance(builder, VerbatimBuilder)
    ):
        builder.break_line()
    elif tag == "lb" or tag == "space" or tag in _LINE_ENDS and element.get("break") == "yes":
        builder.add("\n")
    elif tag in _LINE_ENDS:
        builder.turn_page()
    elif tag in ("choice", "app", "subst"):
        readings = [each for each in element if each.tag not in _UNREAD | _ASIDES] or list(element)
        readings.sort(key=lambda each: each.tag not in _PREFERRED)
        for reading in readings[:1]:
            _add_content(reading, builder, depth)
        for note in element.iterfind("note"):
            _add(note, builder, depth)
    else:
        label = element.get(_LABEL)
        with _context(element, builder, depth), builder.marked(label) if label else nullcontext():
            _add_content(element, builder, depth + bool(_DIVISION.fullmatch(tag)))


def _add_content(element: Element, builder: Builder, depth: int) -> None:
    """Lines of verse that follow each other are one block, with or without a line group."""
    builder.add(element.text)
    is_verse, before = False, None
    with ExitStack() as stanza:
        for child in element:
            if child.tag == "l":
                if not is_verse:
                    stanza.enter_context(builder.block("verse"))
                builder.break_line()
                is_verse = True
            elif child.tag not in _ASIDES | _LINE_ENDS | _UNREAD:
                stanza.close()
                is_verse = False
            if _are_words_apart(before, child) and not isinstance(builder, VerbatimBuilder):
                builder.add(" ")
            if (
                child.tag == "head"
                and element.tag != "body"
                and not _DIVISION.fullmatch(element.tag)
            ):
                with builder.block("heading", level=99):
                    _add_content(child, builder, depth)
            else:
                _add(child, builder, depth)
            if is_verse and (child.tail or "").strip():
                stanza.close()
                is_verse = False
            builder.add(child.tail)
            before = child


def _are_words_apart(before: Element | None, after: Element) -> bool:
    """Sentences and words that are marked up need no space between their tags."""
    if before is None or before.tail or before.get("join") in ("right", "both"):
        return False
    if before.tag == "pc" and after.tag in _WORDS and not after.get("join"):
        return text_of(before)[-1:] in tuple(",;:.!?)")
    return after.tag in _WORDS and before.tag in _WORDS and not after.get("join")


def _context(element: Element, builder: Builder, depth: int) -> AbstractContextManager[None]:
    tag, type_ = element.tag, element.get("type", "").lower()
    if tag in _ASIDES:
        return builder.aside()
    if tag == "head":
        return builder.block("heading", depth)
    if tag in ("front", "titlePage", "back"):
        return builder.block("back" if tag == "back" else "front")
    if _DIVISION.fullmatch(tag):
        if type_ in ("chapter", "kapitel", "letter", "scene") and builder.kind == "paragraph":
            with builder.block():
                builder.is_chapter = True
        return builder.block(next((kind for kind in _TYPES if type_ in _TYPES[kind]), None))
    if tag == "ab" and type_ in _AB_TYPES:
        return builder.block(_AB_TYPES[type_])
    if tag == "q":
        has_blocks = any(each.tag in _BLOCKS or each.tag == "l" for each in element.iter())
        return nullcontext() if has_blocks else builder.quotation(text_of(element))
    return builder.block() if tag in _BLOCKS else nullcontext()


def _is_note_mark(ref: Element) -> bool:
    text = text_of(ref)
    is_typed = "note" in ref.get("type", "").lower() or "sup" in ref.get("rend", "")
    return bool(_NOTE_MARK.fullmatch(text)) or is_typed and len(text) <= 4
