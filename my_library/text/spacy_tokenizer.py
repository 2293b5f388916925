"""spaCy's tokenizer, for the languages that ours does not know."""

from itertools import pairwise

import regex

from my_library.errors import InputError
from my_library.text.tokens import Token, clean

_BREAK_IN_WORD = regex.compile(r"(?<=\p{L})(?:\xad\s*|-[ \t]*[\r\n\f]\s*)(?=\p{Ll})")


class SpacyTokenizer:
    """A language that spaCy lacks gets its multilingual rules. No trained pipeline is loaded."""

    def __init__(self, code: str | None) -> None:
        import spacy

        try:
            known = spacy.util.get_lang_class(code) if code and code.isalpha() else None
        except ImportError:
            known = None
        try:
            self.tokenizer = (known or spacy.util.get_lang_class("xx"))().tokenizer
        except ImportError as error:
            raise InputError(f"spaCy cannot tokenise the language {code}: {error}") from None

    def __call__(self, text: str, start: int, end: int) -> list[Token]:
        """spaCy sees a word that is broken at a line end as a whole one."""
        gaps = [match.span() for match in _BREAK_IN_WORD.finditer(text, start, end)]
        kept = [(a, b) for (_, a), (b, _) in pairwise([(0, start), *gaps, (end, 0)])]
        offsets = [at for a, b in kept for at in range(a, b)]
        return [
            Token(clean(each.text), offsets[each.idx], offsets[each.idx + len(each) - 1] + 1)
            for each in self.tokenizer("".join(text[a:b] for a, b in kept))
            if not each.is_space
        ]
