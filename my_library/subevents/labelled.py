"""Labels that point into ECB+ or GUM, or into a text of their own.

The format is specified in training_data/subevents/README.md.
"""

import os
import re
import tarfile
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import PurePath
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from my_library.errors import InputError
from my_library.subevents.documents import Event, EventDocument, annotate
from my_library.subevents.formats import malformed_at
from my_library.text.conllu import read_conllu
from my_library.text.corpora import resolve
from my_library.text.readers import File, Reader

_QUOTES = {"``": '"', "''": '"', "`": "'"}
_CLOSING = re.compile(r"[.,;:!?%)\]”’]|'(?:s|re|ve|ll|d|m)?\Z|n't\Z")
# What comes before and after a space that raw text would not have, with "|" for the space.
_JOINED = re.compile(
    r"[(\[$£€“‘]\||\w\|[-/]\Z|\w[-/]\||’\|(?:s|t|re|ve|ll|d|m)\Z"
    r"|\d\.\|\d|\d,\|\d{3}\Z|\d:\|\d\d|\b[A-Z]\.\|[A-Z]\Z|\b[ap]\.\|m\Z"
)
_WORD = re.compile(r"\w(?:.*\w)?")


class Article(NamedTuple):
    """``words`` has the span in ``text`` of each token number, except those of punctuation."""

    text: str
    words: dict[int, tuple[int, int]]


@dataclass
class LabelledDocument(EventDocument):
    """Without ``has_subevents``, a missing link says nothing."""

    has_subevents: bool = True


@Reader.register("labelled")
class LabelledReader(Reader):
    keys = ("file", "events", "coref", "subevents")

    def read_record(self, record: dict[str, Any], source: str, file: File) -> EventDocument:
        with malformed_at(source):
            return _to_document(record, source, file)


def _to_document(record: dict[str, Any], source: str, file: File) -> EventDocument:
    name, is_written = record["file"], "text" in record
    text, words = (
        Article(record["text"], {}) if is_written else read_article(name, record.get("sentences"))
    )
    document = file.plain_document(text, source)
    if record["events"] is None:
        return EventDocument.of(document, name)
    events = []
    for entry in record["events"]:
        first, last, kind = entry if isinstance(entry, list) else (entry, entry, None)
        if not is_written and not {first, last} <= words.keys():
            raise InputError(f"{name} has no words from {first} to {last}")
        start, end = (first, last) if is_written else (words[first][0], words[last][1])
        events.append(Event(str(first), start, end, text[start:end], kind))
    parents, corefs = (
        [(str(a), str(b)) for a, b in record[key] or []] for key in ("subevents", "coref")
    )
    return LabelledDocument(
        **vars(annotate(document, events, parents, corefs, name)),
        has_subevents=record["subevents"] is not None,
    )


def read_article(name: str, sentences: list[int] | None = None) -> Article:
    """An article of GUM or ECB+, or only some of its sentences, which count from 0."""
    return (_read_gum if name.startswith("GUM_") else _read_ecbplus)(name, sentences)


def ecbplus_root(name: str) -> Element:
    files = ecbplus_files()
    if name not in files:
        raise InputError(f"ECB+ has no article {name}")
    return File(name, files[name]).parse_xml()


def ecbplus_files() -> dict[str, bytes]:
    """The XML of each article. The corpus may be unpacked, or a tar archive."""
    return _ecbplus_files(os.environ.get("MY_LIBRARY_DATA"))


@cache
def _ecbplus_files(_folder: str | None) -> dict[str, bytes]:
    files = {}
    for path in resolve("corpus:ecbplus", (".xml", ".gz")).files:
        if path.suffix == ".xml":
            files[path.stem] = path.read_bytes()
        elif path.suffix == ".gz":
            with tarfile.open(path) as archive:
                for member in archive:
                    if content := archive.extractfile(member):
                        files[PurePath(member.name).stem] = content.read()
    return files


def _read_ecbplus(name: str, sentences: list[int] | None) -> Article:
    """ECB+ has only tokens, so spaces are guessed. An address at the top is left out."""
    text = ""
    words: dict[int, tuple[int, int]] = {}
    for number, group in groupby(
        ecbplus_root(name).iter("token"), lambda token: int(token.attrib["sentence"])
    ):
        tokens = [(int(each.attrib["t_id"]), (each.text or "").strip()) for each in group]
        is_address = number == 0 and tokens[0][1].startswith(("http", "www"))
        if is_address or sentences is not None and number not in sentences:
            continue
        if text:
            text += " " if re.search(r"[.!?][\"”’']?\Z", text[-2:]) else "\n\n"
        begin = len(text)
        for token_id, form in tokens:
            if form and len(text) > begin and _needs_space(text[begin:], form):
                text += " "
            if form == "n't" and token_id - 1 in words:  # A trigger is whole words.
                words[token_id - 1] = words[token_id - 1][0], len(text) + len(form)
            elif word := _WORD.search(form):
                words[token_id] = len(text) + word.start(), len(text) + word.end()
            text += _QUOTES.get(form, form)
    return Article(text, words)


def _needs_space(before: str, form: str) -> bool:
    is_quoted = before.count('"') % 2 == 1
    if form == "''" or form == '"' and is_quoted or before.endswith('"') and is_quoted:
        return False
    return not (_CLOSING.match(form) or _JOINED.search(f"{before[-3:]}|{form}"))


def _read_gum(name: str, sentences: list[int] | None) -> Article:
    paths = {
        path.stem: path for path in resolve("corpus:ud-english-gum/sources", [".conllu"]).files
    }
    if name not in paths:
        raise InputError(f"GUM has no document {name}")
    text, count = "", 0
    words = {}
    for number, sentence in enumerate(read_conllu(paths[name])):
        surface, spans = sentence.surface()
        if sentences is None or number in sentences:
            if text:
                text += " " if sentence.get_comment("newpar") is None else "\n\n"
            for index, (start, end) in enumerate(spans):
                if spans.index((start, end)) == index and _WORD.search(surface[start:end]):
                    words[count + index + 1] = len(text) + start, len(text) + end
            text += surface
        count += len(spans)
    return Article(text, words)
