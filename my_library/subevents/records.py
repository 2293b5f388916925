"""Events from JSON records: our own, and those of MAVEN-ERE."""

from numbers import Real
from typing import Any

from my_library.errors import InputError
from my_library.subevents.documents import Event, EventDocument, annotate, located
from my_library.text.documents import Document
from my_library.text.files import check_characters
from my_library.text.readers import File, Reader
from my_library.text.readers.json import JsonReader

Links = list[tuple[str, str]]

_LABELS = ("parent-child", "coref")
_SHAPES = {
    "events": '{"start": 4, "end": 9}',
    "relations": '{"source": "e1", "target": "e2", "label": "coref"}',
}


def with_events(document: Document, record: dict[str, Any] | None = None) -> EventDocument:
    """A document with the events of its corpus or its JSON record, or with those of ``record``."""
    if record is None and isinstance(document, EventDocument):
        return document
    with located(document.source):
        return _from_json(document, record or document.record or {})


def _from_json(document: Document, record: dict[str, Any]) -> EventDocument:
    """Our own format: optionally ``events`` and ``relations`` as we write them."""
    name, text = str(record.get("source") or ""), document.text
    events = [_to_event(number, each, text) for number, each in _objects(record, "events")]
    links: dict[str, Links] = {label: [] for label in _LABELS}
    for number, each in _objects(record, "relations"):
        if (label := each.get("label")) not in _LABELS:
            found = f"found {label!r}" if isinstance(label, str) else "found none"
            raise InputError(
                f"expected the label parent-child or coref, {found} in relation {number}"
            )
        source, target = (_to_id(each, key, f"relation {number}") for key in ("source", "target"))
        links[label].append((source, target))
    _check_writable(name, *events)
    if record.get("events") is None:
        return EventDocument.of(document, name)
    return annotate(document, events, links["parent-child"], links["coref"], name)


def _objects(record: dict[str, Any], key: str) -> list[tuple[int, dict[str, Any]]]:
    """The objects of a list that may be absent, numbered from 1."""
    items = [] if record.get(key) is None else record[key]
    if not isinstance(items, list | tuple) or not all(isinstance(each, dict) for each in items):
        raise InputError(f'expected a list of objects such as {_SHAPES[key]} under "{key}"')
    return list(enumerate(items, start=1))


def _to_event(number: int, fields: dict[str, Any], text: str) -> Event:
    owner = f"event {number}"
    if not (_is_whole(fields.get("start")) and _is_whole(fields.get("end"))):
        raise InputError(f"{owner} needs whole numbers as its start and end")
    start, end = int(fields["start"]), int(fields["end"])
    if not isinstance(trigger := fields.get("text", text[start:end]), str):
        raise InputError(f"{owner} needs a string as its text")
    kind = None if fields.get("type") is None else _to_id(fields, "type", owner)
    return Event(_to_id({"id": f"e{number}"} | fields, "id", owner), start, end, trigger, kind)


def _is_whole(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0


def _to_id(fields: dict[str, Any], key: str, owner: str) -> str:
    if not (isinstance(value := fields.get(key), str) or _is_whole(value)):
        raise InputError(f"{owner} needs a string or a whole number as its {key}")
    return str(value)


def _check_writable(*items: str | Event) -> None:
    for item in items:
        check_characters(f"{item.id} {item.type}" if isinstance(item, Event) else item)


@Reader.register("maven_ere")
class MavenReader(Reader):
    keys = ("tokens",)

    def read_record(self, record: dict[str, Any], source: str, file: File) -> Document:
        if "text" in record:  # Many other records list their tokens too.
            return JsonReader().read_record(record, source, file)
        with located(source):
            try:
                return _from_maven(record, source, file)
            except InputError:
                raise
            except KeyError as error:
                raise InputError(f"{error} is missing") from None
            except (ValueError, TypeError, IndexError, AttributeError):
                raise InputError(
                    'it has "tokens", but not the lists and offsets of MAVEN-ERE'
                ) from None


def _from_maven(record: dict[str, Any], source: str, file: File) -> EventDocument:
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
        each | {"mention": [each]} for each in record.get("event_mentions", [])
    ]
    events, corefs = [], []
    for chain in chains:
        for mention in chain["mention"]:
            words = spans[mention["sent_id"]][slice(*mention["offset"])]
            start, end = words[0][0], words[-1][1]
            events.append(Event(mention["id"], start, end, text[start:end], chain.get("type")))
            corefs.append((chain["mention"][0]["id"], mention["id"]))
    first = {chain["id"]: chain["mention"][0]["id"] for chain in chains}
    parents = [(first[a], first[b]) for a, b in record.get("subevent_relations", [])]
    _check_writable(name := str(record.get("id", "")), text, *events)
    return annotate(file.plain_document(text, source), events, parents, corefs, name)
