"""EPUB 2 and 3: the pages of a book in reading order."""

from dataclasses import replace
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from my_library.errors import InputError
from my_library.text.documents import Document, join_names
from my_library.text.pieces import Kind
from my_library.text.readers.base import File, Reader
from my_library.text.readers.builder import Builder
from my_library.text.readers.html import add_page, parse_html
from my_library.text.readers.packed import Package, holds, resolve
from my_library.text.readers.xml import text_of

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_GUIDE: dict[str, Kind] = {
    "colophon": "back",
    "copyright-page": "front",
    "cover": "front",
    "dedication": "front",
    "index": "back",
    "loi": "front",
    "notes": "note",
    "title-page": "front",
    "toc": "front",
}


@Reader.register("epub")
class EpubReader(Reader):
    suffixes = (".epub",)

    def recognizes(self, file: File) -> bool:
        return holds(file, _CONTAINER)

    def read(self, file: File) -> list[Document]:
        package = Package(file, "EPUB")
        rootfile = package.open(_CONTAINER).parse_xml().find(".//rootfile[@full-path]")
        if rootfile is None:
            raise InputError(f"{file.name}: not a whole EPUB file (it names no package file)")
        book = package.open(base := rootfile.attrib["full-path"]).parse_xml()
        kinds = _find_pages(book, base, file)
        if _ENCRYPTION in package:
            locked = package.open(_ENCRYPTION).parse_xml().iter("CipherReference")
            if any(resolve("", each.get("URI", "")) in kinds for each in locked):
                raise InputError(
                    f"{file.name}: the book is encrypted (DRM); use a copy that is not"
                )
        members = (replace(package.open(name), encoding=file.encoding) for name in kinds)
        pages = [parse_html(each.text, each.name) for each in members]
        # The book's own table of contents serves where its pages mark no headings.
        has_headings = sum(len(page.css("h1, h2, h3, h4, h5, h6")) for page in pages) > 1
        targets = [] if has_headings else _find_chapters(book, base, package)
        builder = Builder(file)
        for (name, kind), page in zip(kinds.items(), pages, strict=True):
            ids = frozenset(anchor for member, anchor in targets if member == name)
            with builder.block(kind):
                builder.is_chapter |= "" in ids and not kind
                add_page(page, builder, frozenset() if kind else ids)
        builder.require_text()
        authors = (each for each in book.iter("creator") if each.get("role", "aut") == "aut")
        return [
            builder.document(
                text_of(book.find("metadata//title")),
                join_names(map(text_of, authors)),
                text_of(book.find("metadata//language")),
            )
        ]


def _find_pages(book: Element, base: str, file: File) -> dict[str, Kind | None]:
    """The members with text, in order, and the kind of those that the book calls matter."""
    items = {item.get("id"): item for item in book.iterfind("manifest/item")}
    guide = {
        resolve(base, each.attrib["href"]): each.get("type", "")
        for each in book.iterfind("guide/reference[@href]")
        if "#" not in each.attrib["href"]
    }
    pages: dict[str, Kind | None] = {}
    for reference in book.iterfind("spine/itemref"):
        if (item := items.get(reference.get("idref"))) is None:
            missing = reference.get("idref")
            raise InputError(f"{file.name}: not a whole EPUB file (the page {missing} is missing)")
        if not item.get("media-type", "").startswith("image/"):
            name = resolve(base, item.get("href", ""))
            is_contents = "nav" in item.get("properties", "").split()
            pages[name] = _GUIDE.get("toc" if is_contents else guide.get(name, ""))
            if reference.get("linear") == "no":
                pages[name] = pages[name] or "note"
    # A book of one page, or one whose text begins on its title page, must not become all matter.
    starts = [name for name, type_ in guide.items() if type_ == "text" and name in pages]
    return pages | dict.fromkeys(starts if None in pages.values() else pages)


def _find_chapters(book: Element, base: str, package: Package) -> list[tuple[str, str]]:
    """The member and the anchor of each entry in the table of contents, if it has several."""
    for item in book.iterfind("manifest/item"):
        name = resolve(base, item.get("href", ""))
        if name not in package:
            continue
        if "nav" in item.get("properties", "").split():
            contents = parse_html(package.open(name).text, name).css_first("nav")
            links = (
                [each.attributes["href"] for each in contents.css("a[href]")] if contents else []
            )
        elif name.endswith(".ncx"):
            points = package.open(name).parse_xml().iterfind("navMap//content")
            links = [each.get("src") for each in points]
        else:
            continue
        if len(links) > 1:
            return [
                (resolve(name, each), unquote(each.partition("#")[2])) for each in links if each
            ]
    return []
