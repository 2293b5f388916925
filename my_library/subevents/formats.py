"""Read the file formats of event corpora. They are specified in docs/formats.md."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from my_library.errors import InputError
from my_library.subevents.documents import Document, Event, build_document
from my_library.text.files import read_lines, read_text

Links = list[tuple[str, str]]


@contextmanager
def located(place: str) -> Iterator[None]:
    """Turn what malformed data raises into an error that names the place."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"{place}: {error} is missing") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{place}: not valid JSON: {error.msg}") from None
    except DefusedXmlException:
        raise InputError(f"{place}: XML entities are not allowed") from None
    except (ParseError, ValueError, TypeError, IndexError, AttributeError) as error:
        raise InputError(f"{place}: {error}") from None


def read_documents(path: Path) -> Iterator[Document]:
    """The documents of a file, whose ending gives its format. Any other ending is plain text."""
    reader = _READERS.get(path.suffix.lower())
    return reader(path) if reader else iter([Document(str(path), read_text(path))])


def _read_xml(path: Path) -> Iterator[Document]:
    text = read_text(path)
    if not text.strip():
        return
    with located(str(path)):
        root = ElementTree.fromstring(text.lstrip())
        if root.tag not in ("ArticleInfo", "article"):
            raise InputError(
                f"expected HiEve's <ArticleInfo> or IC's <article>, found <{root.tag}>"
            )
        document = (_from_hieve if root.tag == "ArticleInfo" else _from_ic)(str(path), root)
    yield document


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


def _read_tsvx(path: Path) -> Iterator[Document]:
    text, events = None, []
    links: dict[str, Links] = {"SuperSub": [], "SubSuper": [], "Coref": [], "NoRel": []}
    for number, line in enumerate(read_lines(path), start=1):
        with located(f"{path}:{number}"):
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
    with located(str(path)):
        document = build_document(str(path), text or "", events, parents, links["Coref"])
    yield document


def _read_json_lines(path: Path) -> Iterator[Document]:
    for number, line in enumerate(read_lines(path), start=1):
        if line.strip():
            with located(place := f"{path}:{number}"):
                record = json.loads(line)
                document = (_from_maven if "tokens" in record else from_json)(place, record)
            yield document


def from_json(name: str, record: dict[str, Any]) -> Document:
    """Our own format: ``text``, and optionally ``events`` and ``relations`` as we write them."""
    name, text = str(record.get("source") or name), record["text"]
    if not isinstance(text, str):
        raise InputError('expected a string under "text"')
    if record.get("events") is None:
        return Document(name, text)
    events = []
    for number, each in enumerate(record["events"], start=1):
        start, end = each["start"], each["end"]
        if not all(type(at) in (int, float) and at % 1 == 0 for at in (start, end)):
            raise InputError(f"event {number} needs whole numbers as its start and end")
        start, end = int(start), int(end)
        trigger = each.get("text", text[start:end])
        events.append(Event(str(each.get("id", f"e{number}")), start, end, trigger))
    links: dict[str, Links] = {"parent-child": [], "coref": []}
    for each in record.get("relations", []):
        if each["label"] not in links:
            raise InputError(f"expected the label parent-child or coref, found {each['label']!r}")
        links[each["label"]].append((str(each["source"]), str(each["target"])))
    return build_document(name, text, events, links["parent-child"], links["coref"])


def _from_maven(name: str, record: dict[str, Any]) -> Document:
    text = ""
    spans: list[list[tuple[int, int]]] = []
    for tokens in record["tokens"]:
        spans.append([])
        for token in tokens:
            spans[-1].append((len(text), len(text) + len(token)))
            text += token + " "
        text = text.rstrip(" ") + "\n\n"
    # The test file lists mentions without their chains.
    chains = record.get("events") or [
        {"id": each["id"], "mention": [each]} for each in record.get("event_mentions", [])
    ]
    events, corefs = [], []
    for chain in chains:
        for mention in chain["mention"]:
            words = spans[mention["sent_id"]][slice(*mention["offset"])]
            start, end = words[0][0], words[-1][1]
            events.append(Event(mention["id"], start, end, text[start:end]))
            corefs.append((chain["mention"][0]["id"], mention["id"]))
    first = {chain["id"]: chain["mention"][0]["id"] for chain in chains}
    parents = [(first[a], first[b]) for a, b in record.get("subevent_relations", [])]
    return build_document(str(record.get("id", name)), text, events, parents, corefs)


_READERS: dict[str, Callable[[Path], Iterator[Document]]] = {
    ".xml": _read_xml,
    ".tsvx": _read_tsvx,
    ".jsonl": _read_json_lines,
}
ANNOTATED_SUFFIXES = tuple(_READERS)
