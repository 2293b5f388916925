"""A pretrained transformer, cut into frozen lower layers and upper ones with adapters."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import ModuleList

from my_library.errors import InputError
from my_library.nn.adapters import AdaptedLinear
from my_library.nn.int8 import FrozenLinear, measure_spreads, replace_linears

# Their layers can be called one by one.
_ADAPTABLE = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")
# What the projections to queries and keys are called where they take a layer's input as it is.
_PROJECTIONS = dict.fromkeys(_ADAPTABLE, ("query", "key")) | {
    "bart": ("q_proj", "k_proj"),
    "distilbert": ("q_lin", "k_lin"),
}


class Backbone(torch.nn.Module):
    """Gives the outputs of ``layers`` (0 is the embeddings). Those above are never run.

    Only what training changes is saved: the adapters, or everything if it is ``trainable``.

    With ``attention``, it gives every lower layer too, and ``projections`` has each layer's two
    projections to queries and keys. ``sample`` is a text's ids, on which 8-bit layers are fitted.
    """

    def __init__(
        self,
        transformer: Any,
        layers: Sequence[int],
        adapted_layers: int,
        adapter_rank: int,
        int8: bool,
        trainable: bool,
        attention: bool = False,
        sample: Tensor | None = None,
    ) -> None:
        super().__init__()
        config = transformer.config
        depth = config.num_hidden_layers
        if not layers or not all(0 <= layer <= depth for layer in layers):
            raise InputError(f"the encoder has the layers 0 to {depth}, but got {layers}")
        if trainable and (int8 or adapted_layers):
            raise InputError("a trainable encoder can have neither int8 nor adapted_layers")
        if adapted_layers and adapted_layers >= max(layers):
            raise InputError(f"adapted_layers must be below {max(layers)}, the highest layer")
        if adapted_layers and config.model_type not in _ADAPTABLE:
            raise InputError(f"adapted_layers needs a model of a type out of {_ADAPTABLE}")
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None
        self.transformer, self.trainable = transformer.requires_grad_(trainable), trainable
        self.layers = sorted(layers)
        # The transformer keeps the layers up to here, and the adapted ones are taken out of it.
        self.seam = max(layers) - adapted_layers
        names = _PROJECTIONS.get(config.model_type, ()) if attention else ()
        below = range(self.seam) if names else [each for each in self.layers if each < self.seam]
        self.lower_layers = [*below, self.seam]
        stacks = [m for m in transformer.modules() if isinstance(m, ModuleList) and len(m) == depth]
        for stack in stacks:
            del stack[max(*layers, 1) :]
        spreads = {} if sample is None else measure_spreads(transformer, input_ids=sample)
        self.adapted = ModuleList()
        for stack in stacks:
            self.adapted = stack[self.seam : max(layers)]
            del stack[max(self.seam, 1) :]
        if int8:
            replace_linears(
                transformer, lambda layer: FrozenLinear(layer, int8, spreads.get(layer))
            )
        replace_linears(
            self.adapted, lambda layer: AdaptedLinear(layer, int8, adapter_rank, spreads.get(layer))
        )
        queries_and_keys = [
            [each for path, each in self.named_modules() if path.endswith(f".{name}")]
            for name in names
        ]
        self.projections = list(zip(*queries_and_keys, strict=True))[: max(layers)]
        if not trainable:
            self.register_state_dict_post_hook(_drop_frozen)
            self.register_load_state_dict_pre_hook(_restore_frozen)

    def train(self, mode: bool = True) -> "Backbone":
        super().train(mode)
        self.transformer.train(mode and self.trainable)
        # The adapters learn, but their layers have no dropout, which is slow on a CPU.
        for module in self.adapted.modules():
            module.training = mode and isinstance(module, torch.nn.Linear)
        return self

    def lower(self, ids: Tensor, mask: Tensor) -> Tensor:
        """(batch_size, num_subwords, num_lower_layers, hidden_size)"""
        hidden = self.transformer(
            input_ids=ids, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        states = torch.stack([hidden[layer] for layer in self.lower_layers], dim=2)
        # Adapted layers would magnify any difference from what the training cache holds.
        return states.half() if self.adapted else states

    def upper(self, lower: Tensor, mask: Tensor) -> dict[int, Tensor]:
        """(batch_size, num_subwords, hidden_size) by layer, for the lower and the adapted ones."""
        hidden = dict(zip(self.lower_layers, lower.float().unbind(dim=2), strict=True))
        for below, module in enumerate(self.adapted, start=self.seam):
            hidden[below + 1] = module(hidden[below], attention_mask=mask[:, None, None])
        return hidden


def _frozen(backbone: Backbone, prefix: str) -> dict[str, Tensor]:
    adapted = backbone.adapted.state_dict(prefix=f"{prefix}adapted.")
    return backbone.transformer.state_dict(prefix=f"{prefix}transformer.") | {
        key: value for key, value in adapted.items() if not key.endswith((".down", ".up"))
    }


def _drop_frozen(backbone: Backbone, state: dict, prefix: str, *_: Any) -> None:
    for key in _frozen(backbone, prefix):
        del state[key]


def _restore_frozen(backbone: Backbone, state: dict, prefix: str, *_: Any) -> None:
    state.update(_frozen(backbone, prefix))
