"""Tell our own untouched results, which may be replaced, from files that must be kept."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple


class Receipt(NamedTuple):
    """What an output was made from, and what it was. It holds hashes only, and so shows no path.

    ``inputs`` has the ``places`` of each input. ``results`` maps the hash of an output to that of
    everything which it depends on.
    """

    inputs: list[list[str]]
    results: dict[str, str]

    def to_json(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def from_json(cls, text: str | bytes) -> "Receipt | None":
        try:
            return cls(**json.loads(text))
        except (ValueError, TypeError):
            return None


def fingerprint(facts: Any) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def places(path: Path, folder: Path) -> list[str]:
    """Where an input lies, both on the disk and as seen from the output folder.

    So it stays the same input if that folder moves, or if both move together.
    """
    path, folder = Path(os.path.realpath(path)), folder.resolve()
    relative = os.path.relpath(path, folder) if path.anchor == folder.anchor else str(path)
    return [fingerprint(str(path)), fingerprint(relative)]


def reason_to_keep(receipt: Receipt | None, digest: str, inputs: Iterable[list[str]]) -> str | None:
    """Why a result for ``inputs`` may not replace the file that has this receipt and digest."""
    if receipt is None:
        return "no receipt shows that it is an untouched result"
    known = {place for each in inputs for place in each}
    if any(map(known.isdisjoint, receipt.inputs)):
        return "it is the result for another input or command"
    return None if digest in receipt.results else "it was changed after it was written"


def kept_message(path: Path, reason: str) -> str:
    return f"{path} is kept, since {reason}: move or delete it to get the new result"
