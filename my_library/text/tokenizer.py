"""Our tokenizer for German and English."""

from collections.abc import Collection

import regex

from my_library.text.tokens import Token, clean
from my_library.text.tuples import maker

# A full stop is a token unless it is part of a "never_final" abbreviation, and the segmenter
# decides whether it ends a sentence.
_TOKEN = r"""
    \p{L}++(?=[\ ,])                                        # the commonest case, for speed
    | (?:https?://|www\.)[^\sADDRESS_ENDS]*[\w/]
    | [\w.+-]{1,64}@\w[\w.-]*\w
    | \L<never_final>\.(?!\.)
    | \p{L}(?:\.\p{L})+(?=\.) | \p{Lu}\.s\b                  # U.S, and K.s
    | (?:(?<![\w.,!?])['’](?=\L<elisions>\b))?
      (?:\(\p{L}+-?\)(?=\p{L}))?                            # (Ex-)Mann
      [^\W_]+
      (?: (?:[-‐'’_&\xad]|[-\xad][ \t]*[\r\n\f]\s*+(?!\L<conjunctions>\b)) [^\W_]+
        | (?<=\p{L})[‘´`]\p{Ll}++                            # don‘t
        | (?<=\d)[.,:/]\d[^\W_]*                            # 20.000
        | \(-?\p{Ll}+\)[^\W_]*                              # B(asis)
        | (?=[:*/.])\L<inner_endings>(?![^\W_])             # Gäst:innen
      )*
      (?:-(?=,?\s+\L<conjunctions>\b|,\s+\w+-|/))?          # Haus- und Hoftor
    | (?<![\w)])\L<symbols>(?!\w) | (?P<mark>\L<repeated_marks>)(?P=mark)+
    | [:;]-[()] | -{2,} | \.{2,} | [!?]+ | `` | ''
    | [^\s\x1c-\x1f](?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{So})*
"""
_APOSTROPHE = regex.compile("['’]")
# An empty list would match everywhere.
_NOTHING = ["\0"]

_new_token = maker(Token)


class RuleTokenizer:
    def __init__(
        self,
        never_final: Collection[str],
        conjunctions: Collection[str],
        elisions: Collection[str],
        inner_endings: Collection[str],
        address_ends: str,
        symbols: Collection[str],
        repeated_marks: str,
    ) -> None:
        self.pattern = regex.compile(
            _TOKEN.replace("ADDRESS_ENDS", regex.escape(address_ends)),
            regex.VERBOSE,
            never_final=never_final or _NOTHING,
            conjunctions=conjunctions or _NOTHING,
            elisions=elisions or _NOTHING,
            inner_endings=inner_endings or _NOTHING,
            symbols=symbols or _NOTHING,
            repeated_marks=list(repeated_marks) or _NOTHING,
        )

    def __call__(self, text: str, start: int, end: int) -> list[Token]:
        tokens = [
            _new_token((form if (form := match[0]).isalpha() else clean(form), *match.span()))
            for match in self.pattern.finditer(text, start, end)
        ]
        return _join_apostrophes(tokens) if _APOSTROPHE.search(text, start, end) else tokens


def _join_apostrophes(tokens: list[Token]) -> list[Token]:
    """A mark after a word, as in "Geh' heim", is part of it unless a single quote is open."""
    joined: list[Token] = []
    is_quoted = False
    for at, token in enumerate(tokens, start=1):
        is_attached = bool(joined) and joined[-1].end == token.start
        follows_word = is_attached and joined[-1].form[-1].isalpha()
        if token.form in ("'", "’") and follows_word and not is_quoted:
            word = joined.pop()
            token = Token(word.form + token.form, word.start, token.end)
        elif token.form in ("'", "’", "‘", "‚", "`"):
            leads = at < len(tokens) and tokens[at].start == token.end
            opens = leads and (not is_attached or tokens[at].form[0].isalnum())
            is_quoted = opens and not follows_word and token.form != "’"
        joined.append(token)
    return joined
