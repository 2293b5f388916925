"""Frozen linear layers in 8-bit arithmetic, which is twice as fast on an x86 CPU, and adapters."""

import platform
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from torch.nn import Linear, Module, Parameter

# The kernel is oneDNN's, which torch has for this processor family.
_HAS_KERNEL = platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()
# Without VNNI instructions, two products are summed in 16 bits. With 7-bit weights that is exact.
_MAX_WEIGHT = 63


class _Matrix:
    """Computes ``inputs @ weight.T + bias``.

    Each row of the inputs gets its own scale, so its result does not depend on the rest of a batch.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / _MAX_WEIGHT
        levels = (weight / self.scales[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8).contiguous(), None)
        self.zeros = torch.zeros_like(self.scales, dtype=torch.long)
        self.sums = levels.sum(dim=1) * self.scales
        self.bias = torch.zeros_like(self.sums) if bias is None else bias

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2).float()
        low = rows.amin(dim=1, keepdim=True)
        step = (rows.amax(dim=1, keepdim=True) - low).clamp(min=1e-20) / 255
        levels = (rows - low).mul_(1 / step).round_().to(torch.int16).to(torch.uint8)
        outputs = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.packed, self.scales, self.zeros, None,
            1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        torch.addcmul(self.bias, outputs, step, out=outputs).addcmul_(low, self.sums)
        return outputs.view(*inputs.shape[:-1], -1)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: "Int8Linear") -> Tensor:
        context.layer = layer
        return layer.matrix(inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.transposed(gradients[0]), None


class Int8Linear(Linear):
    """A frozen layer. Gradients pass through it in 8 bits too (as in Wortsman et al. 2023).

    On other hardware it is an ordinary linear layer.
    """

    def __init__(self, layer: Linear) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias = layer.requires_grad_(False).weight, layer.bias

    @cached_property
    def matrix(self) -> _Matrix:
        return _Matrix(self.weight, self.bias)

    @cached_property
    def transposed(self) -> _Matrix:
        return _Matrix(self.weight.T)

    def forward(self, inputs: Tensor) -> Tensor:
        return _Product.apply(inputs, self) if uses_int8(inputs) else super().forward(inputs)


class AdaptedLinear(Int8Linear):
    """A frozen layer plus a trained one of low rank (LoRA; Hu et al. 2022).

    Outside training the two are added up and rounded as one matrix, so the adapter costs nothing.
    """

    def __init__(self, layer: Linear, rank: int) -> None:
        super().__init__(layer)
        self.down = Parameter(torch.randn(rank, layer.in_features) / (3 * layer.in_features) ** 0.5)
        self.up = Parameter(torch.zeros(layer.out_features, rank))
        self._merged: _Matrix | None = None
        self.register_load_state_dict_post_hook(AdaptedLinear._forget)

    def _forget(self, *_: Any) -> None:
        self._merged = None

    def forward(self, inputs: Tensor) -> Tensor:
        if self.training or not uses_int8(inputs):
            self._forget()
            return super().forward(inputs) + inputs @ self.down.T @ self.up.T
        if self._merged is None:
            with torch.no_grad():
                self._merged = _Matrix(self.weight + self.up @ self.down, self.bias)
        return self._merged(inputs.detach())


def uses_int8(inputs: Tensor) -> bool:
    return _HAS_KERNEL and inputs.is_cpu


def quantize(module: Module, adapter_rank: int = 0) -> None:
    """Run every linear layer below ``module`` in 8 bits, with an adapter if it has a rank."""
    for name, child in module.named_children():
        if isinstance(child, Linear):
            layer = AdaptedLinear(child, adapter_rank) if adapter_rank else Int8Linear(child)
            setattr(module, name, layer)
        else:
            quantize(child, adapter_rank)
