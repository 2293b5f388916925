"""Low-rank adapters on frozen linear layers (LoRA; Hu et al. 2022).

They are not peft's, because outside training they merge into the 8-bit matrices.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import Linear, Parameter

from my_library.nn.int8 import FrozenLinear, Product, Spread


class AdaptedLinear(FrozenLinear):
    """Outside training, layer and adapter are one matrix, so the adapter costs no time."""

    def __init__(self, layer: Linear, int8: bool, rank: int, spread: Spread | None = None) -> None:
        super().__init__(layer, int8, spread)
        self.down = Parameter(torch.randn(rank, layer.in_features) / (3 * layer.in_features) ** 0.5)
        self.up = Parameter(torch.zeros(layer.out_features, rank))
        self._merged: Product | None = None
        self.register_load_state_dict_post_hook(AdaptedLinear._forget)

    def _forget(self, *_: Any) -> None:
        self._merged = None

    def forward(self, inputs: Tensor) -> Tensor:
        if self.training or not inputs.is_cpu:
            self._forget()
            return super().forward(inputs) + inputs @ self.down.T @ self.up.T
        if self._merged is None:
            with torch.no_grad():
                self._merged = self.product(self.weight + self.up @ self.down)
        return self._merged(inputs.detach())
