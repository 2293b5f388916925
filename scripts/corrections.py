"""Mend what a German teacher gets wrong for lack of examples, where grammar leaves no doubt."""

import re

from my_library.parsing.analysis import ParsedSentence
from my_library.text.marks import QUOTES

_SECOND_PERSON = {"du": "Sing", "ihr": "Plur"}
# "S." and "V." are mostly abbreviations or numbers.
_INITIAL = re.compile(r"[A-HJ-RT-UWYZ]\.")


def _with_features(feats: str, **changes: str) -> str:
    values = dict(each.split("=") for each in feats.split("|") if each != "_") | changes
    return "|".join(f"{name}={values[name]}" for name in sorted(values, key=str.lower))


def correct(sentence: ParsedSentence) -> ParsedSentence:
    """A finite verb agrees with "du" and "ihr", an initial is a name, and a quote is a mark."""
    words = sentence.words
    for at, word in enumerate(words):
        number = _SECOND_PERSON.get(word.form.lower())
        if number and word.deprel.startswith("nsubj"):
            for verb in words:
                is_helper = verb.head == word.head and verb.deprel.startswith(("aux", "cop"))
                is_finite = verb.xpos.endswith("FIN") and verb.form.endswith(("t", "seid"))
                if is_finite and (verb.id == word.head or is_helper):
                    feats = _with_features(verb.feats, Person="2", Number=number)
                    words[verb.id - 1] = verb._replace(feats=feats)
        elif word.upos == "NOUN" and _INITIAL.fullmatch(word.form):
            words[at] = word._replace(upos="PROPN", xpos="NE", lemma=word.form)
        elif word.form in QUOTES and word.head:
            words[at] = word._replace(upos="PUNCT", xpos="$(", feats="_", deprel="punct")
    return sentence
