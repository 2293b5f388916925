"""From the parser's scores to one tree, with lemmas and tags, for each sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy
import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from numpy.typing import NDArray
from torch import Tensor

from my_library.nn.fields import Words
from my_library.nn.spanning_tree import best_trees
from my_library.parsing.analysis import Analysis
from my_library.parsing.core_relations import keep_one_of_each
from my_library.parsing.lemmas import choose_lemmas
from my_library.parsing.lexicon import Lexicon
from my_library.text.tuples import maker

# Each label namespace begins with padding and the unknown label, which are never predicted.
_FIRST_LABEL = 2
# So many words' scores for a thousand labels stay in the processor's cache.
_WORDS_AT_ONCE = 256


class ParseScores(NamedTuple):
    """``mask`` is (batch_size, num_words), and ``arcs`` (batch_size, num_words, num_words + 1).

    ``tags`` gives (num_rows, num_labels) for a column and a slice of all the batch's words.
    ``relations`` gives (total_words, num_labels) for heads of shape (batch_size, num_words).
    """

    mask: Tensor
    arcs: Tensor
    tags: Callable[[str, slice], Tensor]
    relations: Callable[[Tensor], Tensor]


@dataclass
class Decoding(FromParams):
    """With ``one_subject``, a word gets one subject and one object at most, as UD demands.

    A ``lexicon`` checks the lemmas, and proposes better ones.
    """

    one_subject: bool = False
    lexicon: Lexicon | None = None


def decode(
    scores: ParseScores, forms: Sequence[Words], vocab: Vocabulary, options: Decoding
) -> list[list[Analysis]]:
    mask = scores.mask.cpu().numpy()
    padded_heads = best_trees(_to_array(scores.arcs), mask)
    heads = padded_heads[mask]
    labels = _to_labels(scores.relations(torch.as_tensor(padded_heads, device=scores.mask.device)))
    labels[:, vocab.get_token_index("root", "deprel")] = -numpy.inf
    relations = _names(vocab, "deprel", "dep")
    if options.one_subject:
        sentence_starts = (mask.shape[1] + 1) * mask.nonzero()[0]
        keep_one_of_each(labels, numpy.where(heads, sentence_starts + heads, 0), relations)
    chosen = zip(labels.argmax(axis=1).tolist(), heads.tolist(), strict=True)
    deprels = [relations[relation] if head else "root" for relation, head in chosen]
    words = list(chain.from_iterable(forms))
    blocks = [slice(at, at + _WORDS_AT_ONCE) for at in range(0, len(words), _WORDS_AT_ONCE)]

    def best(column: str) -> list[str]:
        found = (_to_labels(scores.tags(column, rows)).argmax(axis=1).tolist() for rows in blocks)
        return list(map(_names(vocab, column).__getitem__, chain.from_iterable(found)))

    upos, rules, lemmas = best("upos"), _names(vocab, "lemma", "same\t\t\t\t"), []
    for rows in blocks:
        rule_scores = _to_labels(scores.tags("lemma", rows))
        lemmas += choose_lemmas(words[rows], upos[rows], rule_scores, rules, options.lexicon)
    columns = zip(lemmas, upos, best("xpos"), best("feats"), heads.tolist(), deprels, strict=True)
    analyses = map(maker(Analysis), columns)
    return [list(islice(analyses, len(each))) for each in forms]


def _names(vocab: Vocabulary, namespace: str, default: str = "_") -> dict[int, str]:
    """A column that training never saw gets the default."""
    return vocab.get_index_to_token_vocabulary(namespace) | {0: default}


def _to_labels(scores: Tensor) -> NDArray:
    array = _to_array(scores)
    array[:, :_FIRST_LABEL] = -numpy.inf
    return array


def _to_array(scores: Tensor) -> NDArray:
    return scores.detach().float().cpu().numpy()
