"""Score every pair of a document's events for its relation and for sharing a segment."""

from typing import NamedTuple

import torch
from allennlp.common import Registrable
from torch import Tensor
from torch.nn import Linear

from my_library.subevents.documents import CHILD_PARENT, COREF, NO_REL, PARENT_CHILD, RELATIONS
from my_library.subevents.features import NUM_EVENT_FEATURES, NUM_PAIR_FEATURES, Features

_NUM_CLUES = 14
_PAIRS_AT_ONCE = 100_000
# Few pairs are related, so training starts there: the logits of parent-child and of coreference.
_PRIOR = (-3.0, -2.0)


class PairScores(NamedTuple):
    """Logits for all ordered pairs. Pair ji mirrors pair ij.

    ``relations`` holds (num_events, num_events, 4) for each pass; the last one is the prediction.
    ``same_segment`` is (num_events, num_events).
    """

    relations: list[Tensor]
    same_segment: Tensor


class PairScorer(torch.nn.Module, Registrable):
    def forward(self, vectors: Tensor, features: Features) -> PairScores:
        """``vectors[i, j]`` is event i as its pair with j sees it.

        The shape is (num_events, num_events, input_dim), or (num_events, 1, input_dim) if an event
        is the same in all its pairs.
        """
        raise NotImplementedError


def _row_blocks(size: int) -> list[slice]:
    """Rows of the pair matrix that are scored together, which bounds the memory."""
    step = max(_PAIRS_AT_ONCE // size, 1)
    return [slice(start, start + step) for start in range(0, size, step)]


@PairScorer.register("paper")
class PaperScorer(PairScorer):
    """Section 4.2: two MLPs over the concatenation, product and difference of the two vectors."""

    def __init__(self, input_dim: int, hidden_dim: int | None = None) -> None:
        super().__init__()
        self.relation_head, self.segment_head = (
            torch.nn.Sequential(
                Linear(4 * input_dim, hidden := hidden_dim or (4 * input_dim + outputs) // 2),
                torch.nn.LeakyReLU(0.2),
                Linear(hidden, outputs),
            )
            for outputs in (len(RELATIONS), 1)
        )

    def forward(self, vectors: Tensor, features: Features) -> PairScores:
        size = len(vectors)
        first, second = torch.triu_indices(size, size, device=vectors.device)
        blocks = []
        for i, j in zip(first.split(4096), second.split(4096), strict=True):
            a, b = vectors[i, j % vectors.size(1)], vectors[j, i % vectors.size(1)]
            pairs = torch.cat([a, b, a * b, a - b], dim=1)
            blocks.append(torch.cat([self.relation_head(pairs), self.segment_head(pairs)], dim=1))
        in_order = torch.cat(blocks)
        scores = in_order.new_zeros(size, size, len(RELATIONS) + 1)
        scores[second, first] = in_order[:, [CHILD_PARENT, PARENT_CHILD, COREF, NO_REL, -1]]
        scores[first, second] = in_order
        return PairScores([scores[..., :-1]], scores[..., -1])


@PairScorer.register("two_pass")
class TwoPassScorer(PairScorer):
    """A small scorer that sees the pairs twice.

    Most gold pairs are only implied, by coreference or transitivity. So the second pass also sees
    what the first pass's probabilities for all other pairs imply.
    """

    def __init__(
        self, input_dim: int, hidden_dim: int = 64, input_dropout: float = 0.6, dropout: float = 0.2
    ) -> None:
        super().__init__()
        self.input_dropout, self.dropout = map(torch.nn.Dropout, (input_dropout, dropout))
        self.event = Linear(input_dim + NUM_EVENT_FEATURES, hidden_dim)
        self.first, self.second, self.product = (Linear(hidden_dim, hidden_dim) for _ in range(3))
        self.pair = Linear(NUM_PAIR_FEATURES, hidden_dim)
        self.clues = Linear(_NUM_CLUES, hidden_dim)
        self.first_pass, self.second_pass = Linear(hidden_dim, 3), Linear(hidden_dim, 2)

    def forward(self, vectors: Tensor, features: Features) -> PairScores:
        inputs = torch.cat([self.input_dropout(vectors.mean(dim=1)), features.events], dim=1)
        # Shape: (num_events, hidden_dim)
        events = self.dropout(torch.nn.functional.gelu(self.event(inputs)))
        as_first, as_second = self.first(events), self.second(events)
        blocks = _row_blocks(len(events))

        def hidden(rows: slice) -> Tensor:
            products = self.product(events[rows, None] * events)
            return as_first[rows, None] + as_second + products + self.pair(features.pairs[rows])

        first = torch.cat([self.first_pass(hidden(rows).relu()) for rows in blocks])
        guess = _mirror(first)
        clues = _implications(guess.detach().softmax(dim=-1))
        second = [
            self.second_pass((hidden(rows) + self.clues(clues[rows])).relu()) for rows in blocks
        ]
        return PairScores([guess, _mirror(torch.cat(second))], first[..., 2] + first[..., 2].T)


def _mirror(scores: Tensor) -> Tensor:
    """From scores for "i is the parent of j" and for coreference to the four relations' logits."""
    parent, coref = scores[..., 0] + _PRIOR[0], scores[..., 1] + _PRIOR[1]
    return torch.stack([parent, parent.T, coref + coref.T, torch.zeros_like(parent)], dim=-1)


def _implications(probabilities: Tensor) -> Tensor:
    """(num_events, num_events, 14): what chains of likely links say about each pair."""
    identity = torch.eye(len(probabilities), device=probabilities.device)
    above = probabilities[..., PARENT_CHILD] * (1 - identity)
    same = probabilities[..., COREF] * (1 - identity) + identity
    shares = same / same.sum(dim=1, keepdim=True)
    pooled = shares @ above @ shares.T
    clues = [3 * each for each in (pooled, pooled.T, shares @ above, above @ shares.T)]
    clues += [
        each.log1p() for each in (above @ above, above.T @ above, above @ above.T, same @ same)
    ]
    for of_event in (4 * above.mean(dim=1), above.sum(dim=0).log1p(), same.sum(dim=1).log()):
        clues += [of_event[:, None].expand_as(above), of_event.expand_as(above)]
    return torch.stack(clues, dim=-1)
