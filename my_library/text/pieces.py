"""What a reader knows about a block before the whole book has been seen."""

import re
from dataclasses import dataclass
from typing import Literal

Kind = Literal["paragraph", "heading", "verse", "note", "front", "back"]

_FINAL_MARK = re.compile(r"""[.!?…。！？](?:\s?["'«»‹›“”‘’)\]_*–—-])*\Z|[–—-]["«»“”’]\Z""")


@dataclass(slots=True)
class Piece:
    """A block in the making.

    A heading has a ``level``, where 1 is the highest. ``is_chapter`` says that a chapter is known
    to begin here. ``gap`` counts the blank lines above, and text that is centred or bold
    ``is_set_off``. ``start`` is the offset of ``text`` in the document.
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


def ends_sentence(text: str) -> bool:
    return _FINAL_MARK.search(text[-8:]) is not None


def is_prose(piece: Piece) -> bool:
    """Whether a piece reads like running text, unlike a title, an entry or an ornament."""
    return piece.kind in ("paragraph", "verse") and (
        len(piece.text) > 150 or ends_sentence(piece.text) or piece.text.endswith(":")
    )
