"""Frozen linear layers in 8-bit arithmetic, which is twice as fast on an x86 CPU."""

import platform
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Linear, Module

Product = Callable[[Tensor], Tensor]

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


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: "FrozenLinear") -> Tensor:
        context.layer = layer
        return layer.matrix(inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.transposed(gradients[0]), None


class FrozenLinear(Linear):
    """With ``int8``, gradients pass through it in 8 bits too (as in Wortsman et al. 2023).

    Without, and on other hardware, it is an ordinary linear layer.
    """

    def __init__(self, layer: Linear, int8: bool) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias = layer.requires_grad_(False).weight, layer.bias
        self.int8 = int8

    def product(self, weight: Tensor) -> Product:
        """This layer with another weight."""
        if self.int8 and has_int8(weight):
            return _Matrix(weight, self.bias)
        return partial(torch.nn.functional.linear, weight=weight, bias=self.bias)

    @cached_property
    def matrix(self) -> Product:
        return self.product(self.weight)

    @cached_property
    def transposed(self) -> Product:
        return _Matrix(self.weight.T)

    def forward(self, inputs: Tensor) -> Tensor:
        if self.int8 and has_int8(inputs):
            return _Int8Product.apply(inputs, self)
        return super().forward(inputs)


def has_int8(tensor: Tensor) -> bool:
    """Whether the tensor's device has the 8-bit kernel."""
    return _HAS_KERNEL and tensor.is_cpu


def replace_linears(module: Module, replace: Callable[[Linear], Module]) -> None:
    for name, child in module.named_children():
        if isinstance(child, Linear):
            setattr(module, name, replace(child))
        else:
            replace_linears(child, replace)
