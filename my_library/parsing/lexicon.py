"""Check a parser's lemmas against a lexicon."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partial

from allennlp.common import Registrable

from my_library.parsing.english_lemmas import choose_lemma
from my_library.parsing.german_verbs import GermanVerbs

_PARTICIPLE = re.compile(r"(.*?(?:t|en|[elr]nd|tan))(?:e[mnrs]?)?")
_GENDERED = re.compile(r"(.+(?:[:*_/]-?i|(?<=[a-zß])I)n)(?:nen)?")
_MIN_HEAD_LETTERS = 4
# Anything longer is no word, and has too many ways to be cut.
_MAX_LETTERS = 50


class Lexicon(Registrable):
    """It is asked about the words whose UPOS is one of ``tags``."""

    tags: frozenset[str]

    def choose(self, form: str, upos: str, guess: str) -> str:
        """The lemma, given the model's ``guess``."""
        raise NotImplementedError


@Lexicon.register("de")
class GermanLexicon(Lexicon):
    """simplemma has one lemma for a form, of any word class. So the tag decides if it is taken."""

    tags = frozenset(["VERB", "AUX", "NOUN", "ADJ"])

    def choose(self, form: str, upos: str, guess: str) -> str:
        return guess if len(form) > _MAX_LETTERS else _choose(form, upos, guess)


@Lexicon.register("en")
class EnglishLexicon(Lexicon):
    tags = frozenset(["VERB", "NOUN", "ADJ"])

    def choose(self, form: str, upos: str, guess: str) -> str:
        return _choose_english(form, upos, guess)


@cache
def _lemmas(code: str) -> Mapping[str, str]:
    """The first call on a machine builds an index in the user's cache, which then opens at once."""
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    return TrieDictionaryFactory().get_dictionary(code)


@lru_cache(maxsize=1 << 16)
def _look_up(form: str, code: str = "de") -> str | None:
    return _lemmas(code).get(form)


_VERBS = GermanVerbs(_look_up)


@lru_cache(maxsize=1 << 16)
def _choose_english(form: str, upos: str, guess: str) -> str:
    return choose_lemma(form, upos, guess, partial(_look_up, code="en"))


@lru_cache(maxsize=1 << 16)
def _choose(form: str, upos: str, guess: str) -> str:
    if upos == "NOUN":
        return _noun(form, guess)
    if upos == "ADJ":
        return _adjective(form.lower(), guess)
    return _VERBS.infinitive(form.lower(), guess.lower()) or guess


def _noun(form: str, guess: str) -> str:
    """A compound that the lexicon lacks goes by its last part."""
    if gendered := _GENDERED.fullmatch(form):
        return gendered[1]
    if len(form) < _MIN_HEAD_LETTERS or not form.isalpha():
        return guess
    if not form.istitle() and (lemma := _look_up(form.capitalize())) and lemma.istitle():
        return lemma if form.islower() or len(form) > _MIN_HEAD_LETTERS else guess
    for at in _head_starts(form):
        if (lemma := _look_up(form[at:].capitalize())) and lemma.istitle():
            if _is_noun_lemma(guess[at:].capitalize()):
                return guess
            return form[:at] + lemma.lower() if at else lemma
    return guess


def _is_noun_lemma(word: str) -> bool:
    """The lexicon may give a lemma to another word, as "Halle" to "Hall", but not its forms too."""
    is_own = any(_look_up(word + ending) == word for ending in ("", "n", "s"))
    # "Vorsitzende" is as good as "Vorsitzender".
    return is_own or _look_up(word) == f"{word}r" or _VERBS.is_infinitive(word.lower())


def _head_starts(form: str) -> Iterator[int]:
    yield 0
    yield from range(3, len(form) - _MIN_HEAD_LETTERS)


def _adjective(form: str, guess: str) -> str:
    """An inflected participle has the participle as its lemma. Treebanks differ on a bare one."""
    lemma = _look_up(form)
    if lemma is None and (participle := _PARTICIPLE.fullmatch(form)):
        lemma = _look_up(participle[1])
    is_participle = _VERBS.is_infinitive(lemma or guess.lower())
    if is_participle and (participle := _PARTICIPLE.fullmatch(form)):
        if guess == form == lemma or participle[1] == form and _VERBS.is_infinitive(guess):
            return guess
        return participle[1]
    if lemma is None or not lemma.islower() or is_participle or lemma == guess + "er":
        return guess
    return guess if _look_up(guess) == guess and form == lemma else lemma
