"""What a reader knows about a block before the whole book has been seen."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["paragraph", "heading", "verse", "note", "front", "back"]

_FINAL_MARK = re.compile(r"""[.!?…。！？](?:\s?["'«»‹›“”‘’)\]_*–—-])*\Z|[–—-]["«»“”’]\Z""")


class Markup(NamedTuple):
    """A stretch of text that its file marks, from the first letter or digit to the last."""

    label: str
    start: int
    end: int


@dataclass(slots=True)
class Piece:
    """A block in the making.

    A heading has a ``level``, where 1 is the highest. ``is_chapter`` says that a chapter is known
    to begin here. ``gap`` counts the blank lines above, and text that is centred or bold
    ``is_set_off``. ``start`` is the offset of ``text`` in the document, and ``markup``
    counts from there.
    """

    text: str
    kind: Kind = "paragraph"
    level: int = 0
    is_chapter: bool = False
    gap: int = 1
    is_set_off: bool = False
    is_page_end: bool = False
    start: int = 0
    chapter: int = 0
    markup: tuple[Markup, ...] = ()


def ends_sentence(text: str) -> bool:
    return _FINAL_MARK.search(text[-8:]) is not None


def is_prose(piece: Piece) -> bool:
    """Whether a piece reads like running text, unlike a title, an entry or an ornament."""
    return piece.kind in ("paragraph", "verse") and (
        len(piece.text) > 150 or ends_sentence(piece.text) or piece.text.endswith(":")
    )
