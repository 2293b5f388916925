"""A shift-reduce parser with a linear model, the second rival in the paper's Table 2.

Like Zhu et al. (2013), it scores an action by sparse features of the stack and the buffer. It
differs in using the RNNG's top-down transitions and a log-linear loss, so that the two differ only
in how they see a configuration.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy
import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from numpy.typing import NDArray
from torch import Tensor

from my_library.nn.fields import Words
from my_library.segmentation.segmenter import TransitionSegmenter
from my_library.segmentation.transitions import NUM_ACTIONS, OPEN_S, Configurations, Units

_PRIME = 1_000_003


@Model.register("shift_reduce")
class ShiftReduce(TransitionSegmenter):
    def __init__(self, vocab: Vocabulary, num_buckets: int = 2**18, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.weights = torch.nn.EmbeddingBag(num_buckets, NUM_ACTIONS, mode="sum", sparse=True)
        torch.nn.init.zeros_(self.weights.weight)

    def start(self, words: Sequence[Words], units: Sequence[Units]) -> "_Run":
        rows = []
        for forms, each in zip(words, units, strict=True):
            runs = [forms[a:b] for a, b in zip(each.edges, each.edges[1:], strict=False)]
            padded = [[""]] * 2 + runs + [[""]] * 3
            rows += [_describe(*padded[at : at + 5]) for at in range(len(runs) + 1)]
        return _Run(self, Configurations(units), numpy.array(rows))


def _describe(
    earlier: Words, previous: Words, this: Words, following: Words, later: Words
) -> list[int]:
    """Hashed facts about a place in the buffer. The first one is the unit's first word."""
    facts = [
        this[0],
        " ".join(this[:2]),
        this[0] + this[-1][-2:],
        this[-1],
        previous[-1],
        earlier[-1] + previous[-1],
        previous[-1] + this[0],
        previous[-1] + str(this[0].istitle()) + following[0][:2],
        this[0] + following[0],
        following[0] + later[0],
        "",
    ]
    return [zlib.crc32(f"{at}{fact}".encode(errors="replace")) for at, fact in enumerate(facts)]


class _Run:
    def __init__(self, model: ShiftReduce, configurations: Configurations, facts: NDArray) -> None:
        self.weights, self.configurations, self.facts = model.weights, configurations, facts
        # Shape: (num_rows, MAX_DEPTH + 1), the first word of each open node
        self.first_words = numpy.zeros_like(configurations.opened)
        self.last_action = numpy.zeros_like(configurations.depth)

    def score(self) -> Tensor:
        state = self.configurations
        rows, facts = numpy.arange(len(state.depth)), self.facts[state.position]
        stack = (self.last_action * 4 + state.top()) * 4 + numpy.minimum(state.depth, 3)
        with_word = stack + 64 * (1 + self.first_words[rows, state.depth])
        features = [
            facts * _PRIME + stack[:, None],
            facts[:, [0, 4, -1]] * _PRIME + with_word[:, None],
        ]
        buckets = numpy.concatenate(features, axis=1) % self.weights.num_embeddings
        return self.weights(torch.as_tensor(buckets, device=self.weights.weight.device))

    def apply(self, actions: NDArray) -> None:
        state, opens = self.configurations, actions >= OPEN_S
        state.apply(actions)
        self.first_words[opens, state.depth[opens]] = self.facts[state.position[opens], 0]
        self.last_action = actions

    def select(self, rows: NDArray) -> None:
        self.configurations.select(rows)
        self.first_words, self.last_action = self.first_words[rows], self.last_action[rows]
