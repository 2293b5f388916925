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


class ParseScores(NamedTuple):
    """``mask`` is (batch_size, num_words), and ``arcs`` (batch_size, num_words, num_words + 1).

    ``tags`` has (total_words, num_labels) for each column. ``relations`` gives the same for the
    heads, of shape (batch_size, num_words), that it is called with.
    """

    mask: Tensor
    arcs: Tensor
    tags: dict[str, Tensor]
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
    tensors = scores.tags | {
        "deprel": scores.relations(torch.as_tensor(padded_heads, device=scores.mask.device))
    }
    arrays = {name: _to_array(each) for name, each in tensors.items()}
    for each in arrays.values():
        each[:, :_FIRST_LABEL] = -numpy.inf

    def names(namespace: str, default: str = "_") -> dict[int, str]:
        """A column that training never saw gets the default."""
        return vocab.get_index_to_token_vocabulary(namespace) | {0: default}

    def best(namespace: str) -> list[str]:
        return list(map(names(namespace).__getitem__, arrays[namespace].argmax(axis=1).tolist()))

    relations = names("deprel", "dep")
    arrays["deprel"][:, vocab.get_token_index("root", "deprel")] = -numpy.inf
    if options.one_subject:
        sentence_starts = (mask.shape[1] + 1) * mask.nonzero()[0]
        keep_one_of_each(
            arrays["deprel"], numpy.where(heads, sentence_starts + heads, 0), relations
        )
    chosen = zip(arrays["deprel"].argmax(axis=1).tolist(), heads.tolist(), strict=True)
    deprels = [relations[relation] if head else "root" for relation, head in chosen]
    upos, words = best("upos"), list(chain.from_iterable(forms))
    rules = names("lemma", "same\t\t\t\t")
    lemmas = choose_lemmas(words, upos, arrays["lemma"], rules, options.lexicon)
    columns = zip(lemmas, upos, best("xpos"), best("feats"), heads.tolist(), deprels, strict=True)
    analyses = map(maker(Analysis), columns)
    return [list(islice(analyses, len(each))) for each in forms]


def _to_array(scores: Tensor) -> NDArray:
    return scores.detach().float().cpu().numpy()
