"""From the parser's scores to each word's lemma, tags and relation."""

from collections.abc import Iterator, Sequence

import numpy
from allennlp.data import Vocabulary
from numpy.typing import NDArray

from my_library.parsing.analysis import Analysis
from my_library.parsing.lemmas import apply_rule

# Each label namespace begins with padding and the unknown label, which are never predicted.
_FIRST_LABEL = 2
_LEMMA_CANDIDATES = 8


def choose_labels(
    vocab: Vocabulary, forms: Sequence[str], heads: Sequence[int], scores: dict[str, NDArray]
) -> Iterator[Analysis]:
    """``scores`` has (num_words, num_labels) for each namespace, and is overwritten."""

    def best(namespace: str, default: str = "_") -> list[str]:
        """A column that training never saw gets the default."""
        names = vocab.get_index_to_token_vocabulary(namespace) | {0: default}
        scores[namespace][:, :_FIRST_LABEL] = -numpy.inf
        return list(map(names.__getitem__, scores[namespace].argmax(axis=1).tolist()))

    def next_best_lemma(at: int) -> str:
        names = vocab.get_index_to_token_vocabulary("lemma")
        ranked = numpy.argsort(-scores["lemma"][at])[:_LEMMA_CANDIDATES].tolist()
        lemmas = (apply_rule(names[rule], forms[at]) for rule in ranked if rule >= _FIRST_LABEL)
        return next(filter(None, lemmas), forms[at])

    first_choices = map(apply_rule, best("lemma", "same\t\t\t\t"), forms)
    lemmas = [lemma or next_best_lemma(at) for at, lemma in enumerate(first_choices)]
    scores["deprel"][:, vocab.get_token_index("root", "deprel")] = -numpy.inf
    deprels = [a if head else "root" for a, head in zip(best("deprel", "dep"), heads, strict=True)]
    tags = map(best, ("upos", "xpos", "feats"))
    return map(Analysis._make, zip(lemmas, *tags, heads, deprels, strict=True))
