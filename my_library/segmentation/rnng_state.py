"""The stack, the buffer and the history of an RNNG, for many rows at once."""

from typing import TYPE_CHECKING

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

from my_library.segmentation.transitions import OPEN_S, REDUCE, Configurations

if TYPE_CHECKING:
    from my_library.segmentation.rnng import Rnng


class RnngState:
    """The neural state of a batch of configurations.

    A level of the stack is the LSTM's state above the level's last item, then the sum of the open
    node's children, the last of them, and their number.
    """

    def __init__(self, model: "Rnng", configurations: Configurations, units: Tensor) -> None:
        self.model, self.configurations = model, configurations
        num_rows, self.dim = len(configurations.depth), model.stack_cell.hidden_size
        self.units = units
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
