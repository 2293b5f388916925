"""spaCy's tokenizer, for the languages that ours does not know."""

from itertools import pairwise

import regex

from my_library.errors import InputError
from my_library.text.tokens import Token, clean

_BREAK_IN_WORD = regex.compile(r"(?<=\p{L})(?:\xad\s*|-[ \t]*[\r\n\f]\s*)(?=\p{Ll})")
_COMPOUND = regex.compile(r"\w+(?:-\w+)+")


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
        whole = "".join(text[a:b] for a, b in kept)
        spans: list[tuple[int, int]] = []
        for each in self.tokenizer(whole):
            if not each.is_space:
                spans.append((each.idx, each.idx + len(each)))
                # As with our own tokenizer, a compound is one token.
                follows_hyphen = len(spans) > 2 and whole[slice(*spans[-2])] == "-"
                if follows_hyphen and _COMPOUND.fullmatch(whole, spans[-3][0], spans[-1][1]):
                    spans[-3:] = [(spans[-3][0], spans[-1][1])]
        return [Token(clean(whole[a:b]), offsets[a], offsets[b - 1] + 1) for a, b in spans]
