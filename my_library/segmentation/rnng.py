"""A discriminative recurrent neural network grammar (Dyer et al. 2016)."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import Embedding, Linear, LSTMCell

from my_library.nn.words import WordEncoder, Words, batch_by_length, word_mask
from my_library.segmentation.segmenter import TransitionSegmenter
from my_library.segmentation.spans import Paragraph
from my_library.segmentation.transitions import NUM_ACTIONS, OPEN_S, REDUCE, Configurations, Units
from my_library.segmentation.ud_teacher import TAGS_PER_WORD
from my_library.text.tokens import is_punctuation

_WORDS_PER_PASS = 3000
_NUM_TAGS = 193


@Model.register("rnng")
class Rnng(TransitionSegmenter):
    """Chooses each action from the stack, the buffer and the history of actions.

    The buffer is read by a bidirectional encoder of the words, and by any ``unit_encoder`` above
    it, which sees further because there are fewer units. The composition function sees a node's
    label, the mean of its children and its last child, so that a step takes constant time and the
    stacks of a batch fit in one tensor (as in Noji and Oseki 2021).

    With a ``tag_weight``, the encoder also learns each word's class, relation and clause from UD
    teachers. That costs nothing at prediction, and gives a signal at every word.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        word_encoder: WordEncoder,
        context_encoder: Lazy[Seq2SeqEncoder],
        unit_encoder: Lazy[Seq2SeqEncoder] | None = None,
        stack_dim: int = 64,
        history_dim: int = 16,
        hidden_dim: int = 128,
        dropout: float = 0.2,
        tag_weight: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.word_encoder = word_encoder
        self.context_encoder = context_encoder.construct(input_size=word_encoder.get_output_dim())
        self.dropout = torch.nn.Dropout(dropout)
        unit_dim = 2 * self.context_encoder.get_output_dim()
        self.unit_encoder = unit_encoder.construct(input_size=unit_dim) if unit_encoder else None
        if self.unit_encoder:
            unit_dim += self.unit_encoder.get_output_dim()
        self.unit_projection = Linear(unit_dim, stack_dim + hidden_dim)
        self.label_embedding = Embedding(NUM_ACTIONS, stack_dim)
        self.action_embedding = Embedding(NUM_ACTIONS, history_dim)
        self.stack_cell = LSTMCell(stack_dim, stack_dim)
        self.history_cell = LSTMCell(history_dim, history_dim)
        self.composition = Linear(3 * stack_dim, stack_dim)
        self.state_projection = Linear(2 * stack_dim + history_dim, hidden_dim)
        self.action_scorer = Linear(hidden_dim, NUM_ACTIONS)
        self.tag_weight = tag_weight
        if tag_weight:
            self.tagger = Linear(self.context_encoder.get_output_dim(), TAGS_PER_WORD * _NUM_TAGS)

    def start(self, words: Sequence[Words], units: Sequence[Units]) -> "_Run":
        encoded: dict[int, Tensor] = {}
        word_states: dict[int, Tensor] = {}
        for batch in batch_by_length([len(each) for each in words], _WORDS_PER_PASS):
            closed = [[*words[at], "\n"] for at in batch]
            embedded = self.dropout(self.word_encoder(closed))
            states = self.context_encoder(embedded, word_mask(closed, embedded.device))
            vectors = self._encode_units(states, [units[at] for at in batch])
            encoded.update(zip(batch, vectors, strict=True))
            if self.training:
                word_states.update(zip(batch, states, strict=True))
        all_units = torch.cat([encoded[at] for at in range(len(units))])
        return _Run(self, Configurations(units), all_units, word_states)

    def side_loss(
        self, scorer: "_Run", gold: Sequence[Paragraph], word_tags: Sequence[NDArray]
    ) -> Tensor | float:
        if not self.tag_weight:
            return 0.0
        states = torch.cat(
            [
                scorer.word_states[row][
                    [at for at, t in enumerate(tokens) if not is_punctuation(t.form)]
                ]
                for row, (tokens, _, _) in enumerate(gold)
            ]
        )
        hashes = torch.as_tensor(numpy.concatenate(word_tags), device=states.device).flatten()
        logits = self.tagger(self.dropout(states)).view(-1, _NUM_TAGS)
        losses = torch.nn.functional.cross_entropy(logits, hashes % _NUM_TAGS, reduction="none")
        return self.tag_weight * (losses * (hashes >= 0)).sum() / max(len(hashes), 1)

    def _encode_units(self, states: Tensor, units: Sequence[Units]) -> Sequence[Tensor]:
        """(num_units + 1, stack_dim + hidden_dim) for each paragraph; the last row is its end."""
        edges = [numpy.array([*each.edges, each.edges[-1] + 1]) for each in units]
        # Shape: (total_units, 2), each unit's first and last word in the flattened batch
        ends = numpy.concatenate(
            [
                numpy.stack([e[:-1], e[1:] - 1], 1) + row * states.size(1)
                for row, e in enumerate(edges)
            ]
        )
        vectors = states.flatten(0, 1)[torch.as_tensor(ends, device=states.device)].flatten(1)
        vectors = self.dropout(vectors)
        if self.unit_encoder:
            mask = word_mask([each.edges for each in units], states.device)
            padded = vectors.new_zeros(*mask.shape, vectors.size(1))
            padded[mask] = vectors
            vectors = torch.cat([vectors, self.dropout(self.unit_encoder(padded, mask)[mask])], 1)
        return self.unit_projection(vectors).split([len(each) + 1 for each in units])


class _Run:
    """The neural state of a batch of configurations.

    A level of the stack is the LSTM's state above the level's last item, then the sum of the open
    node's children, the last of them, and their number.
    """

    def __init__(
        self,
        model: Rnng,
        configurations: Configurations,
        units: Tensor,
        word_states: dict[int, Tensor],
    ) -> None:
        self.model, self.configurations = model, configurations
        num_rows, self.dim = len(configurations.depth), model.stack_cell.hidden_size
        self.units, self.word_states = units, word_states
        # Shape: (num_rows, num_levels, 4 * stack_dim + 1)
        self.stack = units.new_zeros(num_rows, 4, 4 * self.dim + 1)
        self.history = (units.new_zeros(num_rows, model.history_cell.hidden_size),) * 2
        self.top = self.stack[:, 0].clone()
        self._look_ahead()

    def _tensor(self, values: NDArray) -> Tensor:
        return torch.as_tensor(values, device=self.units.device)

    def _look_ahead(self) -> None:
        self.next_unit = self.units.index_select(0, self._tensor(self.configurations.position))
        self.label = self.model.label_embedding(self._tensor(self.configurations.top()))

    def score(self) -> Tensor:
        state = torch.cat([self.top[:, : self.dim], self.label, self.history[0]], dim=1)
        hidden = self.model.state_projection(state) + self.next_unit[:, self.dim :]
        return self.model.action_scorer(hidden.relu())

    def apply(self, actions: NDArray) -> None:
        model, dim = self.model, self.dim
        rows, action_ids = self._tensor(numpy.arange(len(actions))), self._tensor(actions)
        opens, reduces = (action_ids >= OPEN_S)[:, None], (action_ids == REDUCE)[:, None]
        self.configurations.apply(actions)
        depth = self.configurations.depth
        if depth.max() == self.stack.size(1):
            self.stack = torch.cat([self.stack, torch.zeros_like(self.stack)], dim=1)

        _, total, last, count = self.top.split([2 * dim, dim, dim, 1], dim=1)
        composed = model.composition(torch.cat([self.label, total / count.clamp(min=1), last], 1))
        item = torch.where(reduces, composed, self.next_unit[:, :dim]).tanh()
        item = torch.where(opens, model.label_embedding(action_ids), item)

        # A reduce pushes its node onto the stack as it was before the node was opened.
        below = self.stack[rows, self._tensor(depth - (actions >= OPEN_S))]
        hidden, cell, total, _, count = below.split([dim, dim, dim, dim, 1], dim=1)
        hidden, cell = model.stack_cell(item, (hidden, cell))
        children = torch.cat([total + item, item, count + 1], dim=1) * ~opens
        # Finished sentences leave the stack, so a paragraph's length does not affect it.
        self.top = torch.cat([hidden, cell, children], dim=1) * self._tensor(depth > 0)[:, None]
        self.stack[rows, self._tensor(depth)] = self.top.to(self.stack.dtype)
        self.history = model.history_cell(model.action_embedding(action_ids), self.history)
        self._look_ahead()

    def select(self, rows: NDArray) -> None:
        self.configurations.select(rows)
        index = self._tensor(rows)
        self.stack, self.top = self.stack[index], self.top[index]
        self.history = (self.history[0][index], self.history[1][index])
        self._look_ahead()
