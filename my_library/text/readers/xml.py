"""Parse XML safely."""

from collections.abc import Iterator
from html.entities import entitydefs
from xml.etree.ElementTree import Element, ParseError, XMLParser

from my_library.errors import InputError

_MAX_DEPTH = 200


def refuse_entities(text: str, name: str) -> None:
    """An entity can be declared in no other way, so a parser then has nothing to expand."""
    if "<!ENTITY" in text:
        raise InputError(f"{name}: XML entities are not allowed; write out their text")


def parse_xml(text: str, name: str) -> Element:
    """The root element, with no namespace on any element or attribute.

    No entity is expanded and no DTD fetched. Names of single characters, such as ``&auml;``, are
    known in a file that refers to a DTD.
    """
    refuse_entities(text, name)
    parser = XMLParser()
    parser.entity.update(entitydefs)
    try:
        parser.feed(text.lstrip())
        root: Element = parser.close()
    except ParseError as error:
        raise InputError(f"{name}: not well-formed XML: {error}") from None
    for depth, elements in enumerate(_levels(root)):
        if depth > _MAX_DEPTH:
            raise InputError(f"{name}: elements are nested more than {_MAX_DEPTH} deep")
        for element in elements:
            element.tag = element.tag.rpartition("}")[2]
            if attributes := element.items():
                element.attrib = {key.rpartition("}")[2]: value for key, value in attributes}
    return root


def _levels(root: Element) -> Iterator[list[Element]]:
    elements = [root]
    while elements:
        yield elements
        elements = [child for element in elements for child in element]


def text_of(element: Element | None) -> str:
    """All the text of an element, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())
