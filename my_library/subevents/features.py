"""What an encoder's vectors do not say about events: their place, stems and attention."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from my_library.subevents.documents import Event
from my_library.subevents.layout import Layout

NUM_EVENT_FEATURES, NUM_PAIR_FEATURES = 8, 9

_ENDING = re.compile(r"(?<=.{3})(?:(?:ing|ion|ment)s?|ed|es|e|(?<!s)s)$")


class Features(NamedTuple):
    """``events`` is (num_events, 8), and ``pairs`` (num_events, num_events, 9).

    ``attention`` (num_events, num_events, num_heads) is how each of the encoder's heads would share
    its attention among the events. ``style`` is that of the training data, and 0 in prediction.
    """

    events: Tensor
    pairs: Tensor
    attention: Tensor
    style: int


def stem(trigger: str) -> str:
    """Enough stemming to tell that two English triggers are the same word.

    >>> {stem(word) for word in ("Bombings", "bombed", "bombs")}, stem("stabbing"), stem("kills")
    ({'bomb'}, 'stab', 'kil')
    """
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", trigger.lower()))


def compute_features(
    events: Sequence[Event], layout: Layout, vectors: Tensor, heads: Tensor, style: int
) -> Features:
    """``vectors`` is (num_events, dim), and gives the events' similarity. ``heads`` are theirs."""
    size, first_with_stem = len(events), dict[str, int]()
    order = torch.arange(size, device=vectors.device)
    firsts = order.new_tensor(
        [first_with_stem.setdefault(stem(e.text), at) for at, e in enumerate(events)]
    )
    sentences = order.new_tensor([layout.sentence_of(event) for event in events])
    words = order.new_tensor([layout.words_of(event)[0] for event in events])
    same_stem = firsts[:, None] == firsts
    centred = torch.nn.functional.normalize(vectors - vectors.mean(dim=0), dim=-1).detach()
    similarity = centred @ centred.T
    steps = order - order[:, None]
    sentence_gaps, word_gaps = ((each - each[:, None]).abs() for each in (sentences, words))
    of_events = [
        same_stem.sum(dim=1).log(),
        firsts == order,
        sentences.log1p() / 2,
        sentences == 0,
        sentences[firsts] == 0,
        order / size,
        torch.full_like(order, math.log(min(size, 100) / 27), dtype=torch.float),
        (similarity.relu().sum(dim=1) - 1).relu().log1p(),
    ]
    of_pairs = [
        same_stem,
        steps.sign(),
        steps.abs() == 1,
        sentence_gaps == 0,
        sentence_gaps == 1,
        sentence_gaps.log1p(),
        word_gaps.log1p() / 2,
        word_gaps <= 3,
        2 * similarity,
    ]
    stacked = [torch.stack([x.float() for x in each], -1) for each in (of_events, of_pairs)]
    return Features(stacked[0], stacked[1], _attention(heads), style)


def _attention(heads: Tensor) -> Tensor:
    """No event attends to itself. The logarithm is about 0 for an even share, and has a floor."""
    size = len(heads)
    queries, keys = heads.float().permute(1, 2, 0, 3)
    logits = queries @ keys.mT / heads.size(3) ** 0.5 - 1e4 * torch.eye(size, device=heads.device)
    return ((size * logits.softmax(dim=-1) + 0.3).log() / 2).permute(1, 2, 0)
