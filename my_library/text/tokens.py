"""Split German or English text into words and punctuation, with offsets."""

import unicodedata
from functools import lru_cache, partial
from typing import NamedTuple

import regex

# Abbreviations that do not end a sentence keep their full stop. Every other full stop is a token,
# and the segmenter decides whether it ends one.
_NEVER_FINAL = """
    Abb Abs Abt Adr Anm Az Bd Capt Col Dipl Dr Fa Fr Frl Gebr Gen Gov Hl Hr Hrn Hrsg Ing Kap Lt Mag
    Messrs Mlle Mme Mr Mrs Ms Mt Nr Prof Rep Rev Sen Sgt Sr St Tel Vgl allg bspw bzgl bzw ca cf dt
    ehem einschl engl evtl franz frz geb gegr gest ggf griech hl inkl insb ital kath lat lt sog vgl
    vs zzgl d.h e.g i.e u.a v.a z.B z.T
"""
_TOKEN = regex.compile(
    r"""
    \p{L}++(?=[\ ,])                                        # the commonest case, for speed
    | (?:https?://|www\.)[^\s<>«»‹›“”„"]*[\w/]              # an address
    | [\w.+-]{1,64}@\w[\w.-]*\w
    | \L<never_final>\.(?!\.)
    | \p{L}(?:\.\p{L})+(?=\.) | \p{Lu}\.s\b                  # U.S, and K.s
    | (?:(?<![\w.,!?])['’](?=(?:s|n|ne|nen|tis|twas|em)\b))?
      (?:\(\p{L}+-?\)(?=\p{L}))?                            # (Ex-)Mann
      [^\W_]+
      (?: (?:[-‐'’_&\xad]|[-\xad][ \t]*(?:\r\n?|\n)[ \t]*(?!(?:und|oder|and|or)\b)) [^\W_]+
        | (?<=\d)[.,:/]\d[^\W_]*                            # 20.000
        | \(-?\p{Ll}+\)[^\W_]*                              # B(asis)
      )*
      (?:-(?=,?\s+(?:und|oder|bzw|sowie|and|or)\b|,\s+\w+-|/))?   # Haus- und Hoftor
    | [:;]-[()] | -{2,} | \.{2,} | [!?]+ | `` | ''
    | [^\s\x1c-\x1f](?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{So})*
    """,
    regex.VERBOSE,
    never_final=_NEVER_FINAL.split(),
)
_PUNCTUATION = regex.compile(r"[[\p{P}\p{Cf}`´]--[%‰§&#@]]+", regex.V1)
# A hyphen at a line end goes if a small letter follows it.
_LINE_WRAP = regex.compile(r"\xad\s*|-\s+(?=\p{Ll})|\s+")
_APOSTROPHE = regex.compile("['’]")
_COMPOUND_PART = regex.compile(r"(?:[^-\s]|(?<=\xad\s*)\s|-\s+(?=\p{Ll})|-(?=\)))+|-")
_IS_ADDRESS = regex.compile(r"@|://|^www\.")


class Token(NamedTuple):
    """``text[start:end]`` is the original; ``form`` is how it reads (NFC, unhyphenated)."""

    form: str
    start: int
    end: int


# Twice as fast as calling the class, whose constructor is written in Python.
_new_token = partial(tuple.__new__, Token)


@lru_cache(maxsize=1 << 16)
def is_punctuation(form: str) -> bool:
    return _PUNCTUATION.fullmatch(form) is not None


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    r"""The tokens of ``text[start:end]``. They cover every character but white space once.

    >>> [token.form for token in tokenize("»Geht's, Dr. Lo-\nrenz?«")]
    ['»', "Geht's", ',', 'Dr.', 'Lorenz', '?', '«']
    """
    tokens = [
        _new_token((form if (form := match[0]).isalpha() else _clean(form), *match.span()))
        for match in _TOKEN.finditer(text, start, end)
    ]
    return _join_apostrophes(tokens) if _APOSTROPHE.search(text, start, end) else tokens


def _join_apostrophes(tokens: list[Token]) -> list[Token]:
    """A mark after a word, as in "Geh' heim", is part of it unless a single quote is open."""
    joined: list[Token] = []
    is_quoted = False
    for token in tokens:
        is_attached = bool(joined) and joined[-1].end == token.start
        follows_word = is_attached and joined[-1].form[-1].isalpha()
        if token.form in ("'", "’") and follows_word and not is_quoted:
            word = joined.pop()
            token = Token(word.form + token.form, word.start, token.end)
        elif token.form in ("'", "’", "‘", "‚", "`"):
            is_quoted = not is_quoted and not follows_word and token.form != "’"
        joined.append(token)
    return joined


@lru_cache(maxsize=1 << 12)
def _clean(form: str) -> str:
    return unicodedata.normalize("NFC", _LINE_WRAP.sub("", form) or form)


def split_hyphens(text: str, token: Token) -> list[Token]:
    """A compound as its parts and hyphens. Any other token, such as an address, stays whole.

    >>> [part.form for part in split_hyphens("US-Senat", Token("US-Senat", 0, 8))]
    ['US', '-', 'Senat']
    """
    if "-" not in token.form or is_punctuation(token.form) or _IS_ADDRESS.search(token.form):
        return [token]
    parts = _COMPOUND_PART.finditer(text, token.start, token.end)
    return [Token(_clean(part[0]), *part.span()) for part in parts]
