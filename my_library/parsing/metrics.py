"""The CoNLL 2018 shared task's scores, for a parse of gold words."""

from collections.abc import Sequence

from my_library.parsing.analysis import Analysis
from my_library.text.conllu import Row

_UNIVERSAL_FEATURES = frozenset(
    """Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person
    Polarity Polite Poss PronType Reflex Tense VerbForm Voice""".split()
)


def _universal(feats: str) -> set[str]:
    return {each for each in feats.split("|") if each.partition("=")[0] in _UNIVERSAL_FEATURES}


def count_right(found: Sequence[Analysis], gold: Sequence[Row]) -> dict[str, int]:
    """The right words under each score. Punctuation counts, and relation subtypes do not."""
    pairs = list(zip(found, gold, strict=True))
    attached = [(ours, word) for ours, word in pairs if str(ours.head) == word.head]
    return {
        "las": sum(a.deprel.partition(":")[0] == b.deprel.partition(":")[0] for a, b in attached),
        "uas": len(attached),
        "upos": sum(a.upos == b.upos for a, b in pairs),
        "xpos": sum(a.xpos == b.xpos for a, b in pairs),
        "ufeats": sum(_universal(a.feats) == _universal(b.feats) for a, b in pairs),
        "lemmas": sum(b.lemma in (a.lemma, "_") for a, b in pairs),
    }
