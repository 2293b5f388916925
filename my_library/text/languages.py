"""How the words and sentences of a language are cut."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from allennlp.common import FromParams

from my_library.errors import InputError
from my_library.text.spacy_tokenizer import SpacyTokenizer
from my_library.text.tokenizer import RuleTokenizer
from my_library.text.tokens import Token, is_punctuation


@dataclass
class Language(FromParams):
    """All of it comes from the config, so an archive keeps the lists that it was trained with.

    ``training_config/languages.libsonnet`` has the values, and says what each list means.
    ``code`` is None if the language is unknown.
    """

    code: str | None
    tokenizer: str
    final_marks: str
    quotation_pairs: dict[str, list[str]]
    never_final: set[str]
    abbreviations: set[str]
    sentence_starts: set[str]
    saying_verbs: set[str]
    conjunctions: set[str]
    elisions: set[str]
    inner_endings: set[str]
    address_ends: str
    clitics: set[str]
    names_take_clitics: bool
    bound_prefixes: set[str]
    symbols: set[str] | None = None
    repeated_marks: str = ""
    multiword_tokens: dict[str, list[str]] | None = None
    verb_comes_first: bool = False

    def __post_init__(self) -> None:
        if self.tokenizer not in ("rules", "spacy"):
            raise InputError(f'expected the tokenizer "rules" or "spacy", not {self.tokenizer!r}')

    @cached_property
    def _tokenize(self) -> Callable[[str, int, int], list[Token]]:
        if self.tokenizer == "spacy":
            return SpacyTokenizer(self.code)
        return RuleTokenizer(
            self.never_final,
            self.conjunctions,
            self.elisions,
            self.inner_endings,
            self.address_ends,
            self.symbols or (),
            self.repeated_marks,
        )

    def tokenize(self, text: str, start: int = 0, end: int | None = None) -> list[Token]:
        r"""The tokens of ``text[start:end]``. They cover every character but white space once.

        >>> from my_library.configs import load_language
        >>> [token.form for token in load_language("de").tokenize("»Geht's, Dr. Lo-\nrenz?«")]
        ['»', "Geht's", ',', 'Dr.', 'Lorenz', '?', '«']
        """
        return self._tokenize(text, start, len(text) if end is None else end)

    @cached_property
    def paired_marks(self) -> frozenset[str]:
        """Every quote and bracket."""
        return frozenset(self.quotation_pairs).union(*self.quotation_pairs.values(), "()[]{}")

    def is_abbreviation(self, word: str) -> bool:
        """Whether a word is listed as it is, with a small first letter, or if in capitals."""
        listed = self.abbreviations
        return word in listed or word.lower() in listed or word.isupper() and word.title() in listed

    def is_terminal(self, form: str) -> bool:
        return form[0] in self.final_marks and is_punctuation(form)
