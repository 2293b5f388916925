"""Words and punctuation, with offsets."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

_PUNCTUATION = regex.compile(r"[[\p{P}\p{Cf}`´=]--[%‰§&#@]]+", regex.V1)
# A hyphen at a line end goes if a small letter follows it.
_LINE_WRAP = regex.compile(r"\xad\s*|-\s+(?=\p{Ll})|\s+")
_COMPOUND_PART = regex.compile(r"(?:[^-\s]|(?<=\xad\s*)\s|-\s+(?=\p{Ll})|-(?=\)))+|-")
_IS_ADDRESS = regex.compile(r"@|://|^www\.")


class Token(NamedTuple):
    """``text[start:end]`` is the original; ``form`` is how it reads (NFC, unhyphenated)."""

    form: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def is_punctuation(form: str) -> bool:
    return _PUNCTUATION.fullmatch(form) is not None


@lru_cache(maxsize=1 << 12)
def clean(form: str) -> str:
    """A token as it reads: in NFC, and whole if it was broken at a line end."""
    return unicodedata.normalize("NFC", _LINE_WRAP.sub("", form) or form)


def split_hyphens(text: str, token: Token) -> list[Token]:
    """A compound as its parts and hyphens. Any other token, such as an address, stays whole.

    >>> [part.form for part in split_hyphens("US-Senat", Token("US-Senat", 0, 8))]
    ['US', '-', 'Senat']
    """
    if "-" not in token.form or is_punctuation(token.form) or _IS_ADDRESS.search(token.form):
        return [token]
    parts = _COMPOUND_PART.finditer(text, token.start, token.end)
    return [Token(clean(part[0]), *part.span()) for part in parts]
