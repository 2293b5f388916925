"""Lemmas as edit rules, so that a classifier can predict them for unseen words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

import numpy
from numpy.typing import NDArray

from my_library.parsing.lexicon import Lexicon

_NUM_CANDIDATES = 8
_CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "capital": str.capitalize,
    "same": str,
}


@lru_cache(maxsize=1 << 16)
def find_rule(form: str, lemma: str) -> str:
    r"""The case change, and the prefix and suffix replacements, that turn a form into its lemma.

    >>> rule = find_rule("Gesagt", "sagen")
    >>> rule.split("\t"), apply_rule(rule, "gefragt"), apply_rule(rule, "Haus")
    (['lower', 'ge', '', 't', 'en'], 'fragen', None)
    """
    case = "lower" if lemma.islower() else "same"
    if lemma.istitle() and not form[0].isupper():
        case = "capital"
    form = _CASES[case](form)
    in_form, in_lemma, size = SequenceMatcher(None, form, lemma).find_longest_match()
    prefixes = form[:in_form], lemma[:in_lemma]
    suffixes = form[in_form + size :], lemma[in_lemma + size :]
    return "\t".join((case, *prefixes, *suffixes))


@lru_cache(maxsize=1 << 16)
def apply_rule(rule: str, form: str) -> str | None:
    """The lemma, or None if the rule does not fit the form."""
    case, old_prefix, new_prefix, old_suffix, new_suffix = rule.split("\t")
    form = _CASES[case](form)
    if not form.startswith(old_prefix) or not form[len(old_prefix) :].endswith(old_suffix):
        return None
    return new_prefix + form[len(old_prefix) : len(form) - len(old_suffix)] + new_suffix or None


def choose_lemmas(
    forms: Sequence[str],
    upos: Sequence[str],
    scores: NDArray,
    rules: Mapping[int, str],
    lexicon: Lexicon | None,
) -> list[str]:
    """``scores`` is (num_words, num_rules). The best rule that fits a form gives its lemma."""

    def candidates(at: int) -> Iterator[str]:
        ranked = numpy.argsort(-scores[at])[:_NUM_CANDIDATES].tolist()
        known = (rule for rule in ranked if scores[at, rule] > -numpy.inf)
        return filter(None, (apply_rule(rules[rule], forms[at]) for rule in known))

    first_choices = map(apply_rule, map(rules.__getitem__, scores.argmax(axis=1).tolist()), forms)
    lemmas = [each or next(candidates(at), forms[at]) for at, each in enumerate(first_choices)]
    if lexicon:
        for at, tag in enumerate(upos):
            if tag in lexicon.tags:
                lemmas[at] = lexicon.choose(forms[at], tag, lemmas[at])
    return lemmas
