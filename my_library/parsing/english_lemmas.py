"""Settle between an English guess and a lexicon that knows no word classes and many old spellings.

An edit that was learned from other words can give a real word: that of "built" turns "lit" into
"lid". So a guess must also be a word of which the form could be an inflection.
"""

import re
from collections.abc import Callable

LookUp = Callable[[str], str | None]
_ENDS_SHORT = re.compile(r"(?<![aeiou])[aeiou][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile("[^aeiouy]*[aeiou][^aeiouy]")
_BEFORE_VOWEL = ("ed", "ing", "er", "est")


def choose_lemma(form: str, upos: str, guess: str, look_up: LookUp) -> str:
    word, guessed = form.lower(), guess.lower()
    lemma = look_up(word)
    if not lemma or not lemma.islower() or guess == form and upos != "VERB":
        return guess
    if not look_up(guess):
        return lemma
    if lemma in (word, guessed):
        return guess
    if lemma == f"{guessed}e" and word.removeprefix(guessed) in _BEFORE_VOWEL:
        # "not" would give "notting". But "developed" is of "develop", not of the old "develope".
        is_cut = _ONE_SYLLABLE.fullmatch(guessed) or not _is_verb(guessed, look_up)
        return lemma if is_cut and _ENDS_SHORT.search(guessed) else guess
    if upos != "VERB":
        return guess
    # "saw" and "lay" are verbs in their own right, and "wore" is none.
    fits = _is_verb(word, look_up) if guessed == word else word in _forms(guessed)
    return guess if fits else lemma


def _forms(verb: str) -> set[str]:
    """Every form that a verb might have by its spelling, with participles such as "gone"."""
    endings = ("s", "es", "ed", "ing", "n", "en", "ne")
    return {stem + ending for stem in _stems(verb) for ending in endings}


def _stems(verb: str) -> set[str]:
    changed = re.sub("ie$", "y", verb), re.sub("y$", "i", verb), re.sub("c$", "ck", verb)
    return {verb, verb + verb[-1], verb.removesuffix("e"), *changed}


def _is_verb(word: str, look_up: LookUp) -> bool:
    return any(look_up(stem + ending) == word for stem in _stems(word) for ending in ("ed", "ing"))
