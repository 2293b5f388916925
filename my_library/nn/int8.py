"""Frozen linear layers in 8-bit arithmetic, which is twice as fast on an x86 CPU."""

import platform
from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import Linear, Module

Product = Callable[[Tensor], Tensor]

# The kernel is oneDNN's, which torch has for this processor family.
_HAS_KERNEL = platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()
# Without VNNI instructions, two products are summed in 16 bits. With 7-bit weights that is exact.
_MAX_WEIGHT = 63
_BLOCK = 32


class Spread(NamedTuple):
    """The mean and the standard deviation of each input of a layer."""

    mean: Tensor
    deviation: Tensor


class _Matrix:
    """Computes ``inputs @ weight.T + bias``.

    Each row of the inputs gets its own scale, so its result does not depend on the rest of a batch.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None, top: int = _MAX_WEIGHT) -> None:
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / top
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
        outputs = self.multiply(levels)
        torch.addcmul(self.bias, outputs, step, out=outputs).addcmul_(low, self.sums)
        return outputs.view(*inputs.shape[:-1], -1)

    def multiply(self, levels: Tensor, bias: Tensor | None = None) -> Tensor:
        return torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.packed, self.scales, self.zeros, bias,
            1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip


class _PreciseMatrix:
    """The same product with a fraction of the rounding error.

    A few dimensions of a transformer's vectors are huge, and leave the others hardly any of the 256
    levels. So inputs and weights are scaled to like ranges (Xiao et al. 2023), and both are rotated
    in blocks, which spreads what still stands out (Ashkboos et al. 2024).
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, spread: Spread) -> None:
        scales = (spread.deviation.clamp(min=1e-3) / weight.norm(dim=0).clamp(min=1e-6)).sqrt()
        self.factor, self.shift = 1 / scales, -spread.mean / scales
        self.rotation = _hadamard(min(_BLOCK, weight.size(1) & -weight.size(1)))
        self.matrix = _Matrix(self._rotate(weight * scales), top=_largest_exact_weight())
        self.bias = torch.nn.functional.linear(spread.mean, weight, bias)
        self.middle, self.offsets = torch.tensor(128.5), -128 * self.matrix.sums

    def _rotate(self, rows: Tensor) -> Tensor:
        return (rows.reshape(-1, len(self.rotation)) @ self.rotation).view(rows.shape)

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = self._rotate(torch.addcmul(self.shift, inputs.flatten(0, -2), self.factor))
        largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
        step = largest.clamp(min=1e-20) / 127
        # Zero is level 128. The conversion cuts off, so half a level more makes it round.
        levels = torch.addcmul(self.middle, rows, 1 / step, out=rows).to(torch.int16)
        outputs = self.matrix.multiply(levels.to(torch.uint8), self.offsets)
        return torch.addcmul(self.bias, outputs, step, out=outputs).view(*inputs.shape[:-1], -1)


def _hadamard(size: int) -> Tensor:
    """An orthogonal matrix whose entries all have one magnitude. ``size`` is a power of two."""
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix / size**0.5


@cache
def _largest_exact_weight() -> int:
    """oneDNN may be told to use less than the processor has, so only a trial shows what it does."""
    levels = torch.full((64, 64), 255, dtype=torch.uint8)
    found = _Matrix(torch.full((64, 64), 127.0), top=127).multiply(levels)
    return 127 if bool((found == 64 * 255 * 127).all()) else _MAX_WEIGHT


def measure_spreads(model: Module, **inputs: Tensor) -> dict[Module, Spread]:
    """What each linear layer is given while the model runs on ``inputs``."""
    spreads = {}

    def record(layer: Module, arguments: tuple[Tensor, ...]) -> None:
        rows = arguments[0].flatten(0, -2)
        spreads[layer] = Spread(rows.mean(dim=0), rows.std(dim=0))

    layers = [each for each in model.modules() if isinstance(each, Linear)]
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    with torch.no_grad():
        model(**inputs)
    for hook in hooks:
        hook.remove()
    return spreads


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

    Without, and on other hardware, it is an ordinary linear layer. Knowing the ``spread`` of its
    inputs, it rounds far less.
    """

    def __init__(self, layer: Linear, int8: bool, spread: Spread | None = None) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias = layer.requires_grad_(False).weight, layer.bias
        self.int8, self.spread = int8, spread

    def product(self, weight: Tensor) -> Product:
        """This layer with another weight."""
        if self.int8 and has_int8(weight):
            if self.spread:
                return _PreciseMatrix(weight, self.bias, self.spread)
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
