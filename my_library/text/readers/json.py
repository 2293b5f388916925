"""JSON and JSON lines: one document for each record."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from my_library.errors import InputError
from my_library.text.documents import Document
from my_library.text.files import check_characters, split_lines
from my_library.text.readers.base import File, Reader

_BEGINNING = re.compile(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_VALUE = re.compile(r"\S")


@Reader.register("json")
class JsonReader(Reader):
    suffixes = (".json", ".jsonl", ".ndjson")
    keys = ("text",)

    def recognizes(self, file: File) -> bool:
        return _BEGINNING.match(file.head) is not None

    def read(self, file: File) -> Iterator[Document]:
        readers = [reader for reader in Reader.all() if reader.keys]
        for source, record in _find_records(file):
            if not isinstance(record, dict):
                found = json.dumps(record)[:40]
                raise InputError(f'{source}: expected a JSON object with "text", found {found}')
            reader = next((each for each in readers if record.keys() >= set(each.keys)), self)
            yield reader.read_record(record, source, file)

    def read_record(self, record: dict[str, Any], source: str, file: File) -> Document:
        strings = {key: value for key, value in record.items() if isinstance(value, str)}
        if "text" not in record:
            keys = ", ".join(map(repr, list(record)[:8])) or "none"
            raise InputError(f"{source}: 'text' is missing from the JSON object (its keys: {keys})")
        if "text" not in strings:
            raise InputError(f'{source}: expected a string under "text"')
        for key in ("text", "title", "author"):
            check_characters(strings.get(key, ""), f'{source}: "{key}"')
        document = file.plain_document(strings["text"], source)
        return replace(
            document,
            title=strings.get("title", document.title),
            author=strings.get("author", document.author),
            declared_language=strings.get("language") or strings.get("lang"),
            record=record,
        )


def _find_records(file: File) -> Iterator[tuple[str, Any]]:
    """Each record with its source: its line, its place in a list, or the file if it is alone."""
    values = list(_find_values(file))
    match values:
        case [(_, list(records))]:
            values = list(enumerate(records, start=1))
        case [(_, record)] if file.suffix == ".json":
            yield file.name, record
            return
    for number, record in values:
        yield f"{file.name}:{number}", record


def _find_values(file: File) -> Iterator[tuple[int, Any]]:
    """The values of a file, on one line each or on many, with the line where each begins."""
    text, decoder = "\n".join(split_lines(file.text)), json.JSONDecoder()
    line, start, end = 1, 0, 0
    while found := _VALUE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            place = error.lineno if file.suffix == ".json" else line
            raise InputError(f"{file.name}:{place}: not valid JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise InputError(f"{file.name}:{line}: the JSON is too deep or too large") from None
        yield line, value
