"""Lemmas as edit rules, so that a classifier can predict them for unseen words."""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import lru_cache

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
