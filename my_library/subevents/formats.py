"""Read the file formats of event corpora. They are specified in docs/formats.md."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from my_library.errors import InputError
from my_library.subevents.documents import Document, Event, build_document
from my_library.subevents.records import Links, from_json, from_maven
from my_library.text.files import read_lines, read_text
from my_library.text.listing import printable


@contextmanager
def located(place: str) -> Iterator[None]:
    """Turn what malformed data raises into an error that names the place."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"{place}: {error} is missing") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{place}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{place}: nested too deeply") from None
    except DefusedXmlException:
        raise InputError(f"{place}: XML entities are not allowed") from None
    except (ParseError, ValueError, TypeError, IndexError, AttributeError) as error:
        raise InputError(f"{place}: {error}") from None


def read_documents(path: Path) -> Iterator[Document]:
    """The documents of a file, whose ending gives its format. Any other ending is plain text."""
    return (document for _, document in read_with_places(path))


def read_with_places(path: Path) -> Iterator[tuple[str, Document]]:
    """Each document with its file, and its line if it has one of its own."""
    return _READERS.get(path.suffix.lower(), _read_plain)(path, printable(path))


def _read_plain(path: Path, name: str) -> Iterator[tuple[str, Document]]:
    yield name, Document(name, read_text(path))


def _read_xml(path: Path, name: str) -> Iterator[tuple[str, Document]]:
    text = read_text(path)
    if not text.strip():
        return
    with located(name):
        root = ElementTree.fromstring(text.lstrip())
        if root.tag not in ("ArticleInfo", "article"):
            raise InputError(
                f"expected HiEve's <ArticleInfo> or IC's <article>, found <{root.tag}>"
            )
        document = (_from_hieve if root.tag == "ArticleInfo" else _from_ic)(name, root)
    yield name, document


def _from_hieve(name: str, root: Element) -> Document:
    events = []
    for element in root.iterfind("Events/EventMentionInfo"):
        fields = {child.tag: (child.text or "").strip() for child in element}
        start, trigger = int(fields["Position"]), fields["AnchorText"]
        events.append(Event(fields["ID"], start, start + len(trigger), trigger))
    links: dict[str, Links] = {"SuperSub": [], "Coref": []}
    for element in root.iterfind("Relations/HierarchyRelationInfo"):
        fields = {child.tag: (child.text or "").strip() for child in element}
        if fields["Type"] not in links:
            raise InputError(f"expected the relation SuperSub or Coref, found {fields['Type']!r}")
        links[fields["Type"]].append((fields["SuperEventID"], fields["SubEventID"]))
    if (text := root.findtext("Text")) is None:
        raise InputError("<Text> is missing")
    return build_document(name, text, events, links["SuperSub"], links["Coref"])


def _from_ic(name: str, root: Element) -> Document:
    """As Wang et al. convert it: an event is its first visible word, and members are subevents."""
    text = ""
    events: dict[str, Event] = {}
    links: dict[str, Links] = {"coreference": [], "subevent_of": [], "member_of": []}
    for sentence in root.iter("sentence"):
        for word in sentence.iter("word"):
            form, event_id = word.get("wd"), word.get("eventid")
            if form and event_id:
                events.setdefault(event_id, Event(event_id, len(text), len(text) + len(form), form))
            if event_id:
                for key, found in links.items():
                    found += [(target, event_id) for target in word.get(key, "").split("+")]
            text += f"{form} " if form else ""
        text = text.rstrip(" ") + "\n\n"
    # The corpus has links to events that are implicit or do not exist.
    corefs, *parts = (
        [(a, b) for a, b in found if a in events and b in events and a != b]
        for found in links.values()
    )
    return build_document(name, text, list(events.values()), sum(parts, []), corefs)


def _read_tsvx(path: Path, name: str) -> Iterator[tuple[str, Document]]:
    text, events = None, []
    links: dict[str, Links] = {"SuperSub": [], "SubSuper": [], "Coref": [], "NoRel": []}
    for number, line in enumerate(read_lines(path), start=1):
        with located(f"{name}:{number}"):
            match line.split("\t"):
                case ["Text", *parts] if text is None:
                    text = "\t".join(parts)
                case ["Event", event_id, trigger, _, start, *_]:
                    events.append(Event(event_id, int(start), int(start) + len(trigger), trigger))
                case ["Relation", first, second, label, *_] if label in links:
                    links[label].append((first, second))
                case _ if line.strip():
                    raise InputError(
                        "expected one Text line, then Event lines, then Relation lines labelled "
                        f"{', '.join(links)}, but found {line[:40]!r}"
                    )
    if text is None and not events:
        return
    parents = links["SuperSub"] + [(b, a) for a, b in links["SubSuper"]]
    with located(name):
        document = build_document(name, text or "", events, parents, links["Coref"])
    yield name, document


def _read_json_lines(path: Path, name: str) -> Iterator[tuple[str, Document]]:
    for number, line in enumerate(read_lines(path), start=1):
        if line.strip():
            with located(place := f"{name}:{number}"):
                record = json.loads(line)
                is_maven = isinstance(record, dict) and "tokens" in record
                document = (from_maven if is_maven else from_json)(place, record)
            yield place, document


_READERS: dict[str, Callable[[Path, str], Iterator[tuple[str, Document]]]] = {
    ".xml": _read_xml,
    ".tsvx": _read_tsvx,
    ".jsonl": _read_json_lines,
}
ANNOTATED_SUFFIXES = tuple(_READERS)
