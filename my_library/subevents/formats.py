"""The readers of event corpora. Their formats are specified in docs/formats.md."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element

from my_library.errors import InputError
from my_library.subevents.documents import Event, EventDocument, annotate, located
from my_library.subevents.records import Links
from my_library.text.files import split_lines
from my_library.text.readers import File, Reader

# The endings that a folder of training data is searched for.
ANNOTATED_SUFFIXES = (".xml", ".tsvx", ".jsonl")


@contextmanager
def malformed_at(place: str | None) -> Iterator[None]:
    """Turn what malformed data raises into an error that names the place."""
    with located(place):
        try:
            yield
        except KeyError as error:
            raise InputError(f"{error} is missing") from None
        except (ValueError, TypeError, IndexError, AttributeError, RecursionError) as error:
            raise InputError(str(error)) from None


@Reader.register("hieve")
class HieveReader(Reader):
    roots = ("ArticleInfo",)

    def read(self, file: File) -> list[EventDocument]:
        root = file.parse_xml()
        with malformed_at(file.name):
            return [_from_hieve(file, root)]


@Reader.register("ic")
class IcReader(Reader):
    def recognizes(self, file: File) -> bool:
        """HTML and other XML formats have the root ``article`` too."""
        return file.root == "article" and re.search(r"<word\s[^>]*\bwd=", file.head) is not None

    def read(self, file: File) -> list[EventDocument]:
        root = file.parse_xml()
        with malformed_at(file.name):
            return [_from_ic(file, root)]


@Reader.register("tsvx")
class TsvxReader(Reader):
    suffixes = (".tsvx",)

    def recognizes(self, file: File) -> bool:
        return re.match(r"Text\t[^\r\n]*[\r\n]+Event\t", file.head) is not None

    def read(self, file: File) -> list[EventDocument]:
        return [_from_tsvx(file)]


def _from_hieve(file: File, root: Element) -> EventDocument:
    events = []
    for element in root.iterfind("Events/EventMentionInfo"):
        fields = {child.tag: (child.text or "").strip() for child in element}
        start, trigger = int(fields["Position"]), fields["AnchorText"]
        end, kind = start + len(trigger), fields.get("Type") or None
        events.append(Event(fields["ID"], start, end, trigger, kind))
    links: dict[str, Links] = {"SuperSub": [], "Coref": []}
    for element in root.iterfind("Relations/HierarchyRelationInfo"):
        fields = {child.tag: (child.text or "").strip() for child in element}
        if fields["Type"] not in links:
            raise InputError(f"expected the relation SuperSub or Coref, found {fields['Type']!r}")
        links[fields["Type"]].append((fields["SuperEventID"], fields["SubEventID"]))
    if (text := root.findtext("Text")) is None:
        raise InputError("<Text> is missing")
    return annotate(file.plain_document(text), events, links["SuperSub"], links["Coref"])


def _from_ic(file: File, root: Element) -> EventDocument:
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
    return annotate(file.plain_document(text), list(events.values()), sum(parts, []), corefs)


def _from_tsvx(file: File) -> EventDocument:
    text, events = None, []
    links: dict[str, Links] = {"SuperSub": [], "SubSuper": [], "Coref": [], "NoRel": []}
    for number, line in enumerate(split_lines(file.text), start=1):
        with malformed_at(f"{file.name}:{number}"):
            match line.split("\t"):
                case ["Text", *parts] if text is None:
                    text = "\t".join(parts)
                case ["Event", event_id, trigger, kind, start, *_]:
                    end = int(start) + len(trigger)
                    events.append(Event(event_id, int(start), end, trigger, kind or None))
                case ["Relation", first, second, label, *_] if label in links:
                    links[label].append((first, second))
                case _ if line.strip():
                    raise InputError(
                        "expected one Text line, then Event lines, then Relation lines labelled "
                        f"{', '.join(links)}, but found {line[:40]!r}"
                    )
    parents = links["SuperSub"] + [(b, a) for a, b in links["SubSuper"]]
    with located(file.name):
        return annotate(file.plain_document(text or ""), events, parents, links["Coref"])
