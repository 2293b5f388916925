"""Bring the weights of an older archive up to the current format."""

from typing import Any

import torch
from torch import Tensor

from my_library.errors import InputError
from my_library.nn.transformer_encoder import TransformerEncoder

FORMAT_VERSION = 2


def migrate(model: torch.nn.Module, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
    """A hook that runs before weights are loaded. ``text/version_1.py`` has the old word lists."""
    version = int(state.get(f"{prefix}format_version", FORMAT_VERSION))
    if version > FORMAT_VERSION:
        raise InputError(
            f"the model has format version {version}, and this my_library reads up to "
            f"{FORMAT_VERSION}: upgrade my_library"
        )
    if version == 1:
        for name, module in model.named_modules():
            if isinstance(module, TransformerEncoder):
                _encoder_from_1(module, state, f"{prefix}{name}.")
        state[f"{prefix}format_version"] = torch.tensor(FORMAT_VERSION)


def _encoder_from_1(encoder: TransformerEncoder, state: dict[str, Tensor], prefix: str) -> None:
    for key in list(state):
        if key.startswith((f"{prefix}transformer.", f"{prefix}adapted.")):
            state[f"{prefix}backbone.{key.removeprefix(prefix)}"] = state.pop(key)
    positions = encoder.backbone.transformer.config.max_position_embeddings
    state[f"{prefix}subwords.window_size"] = torch.tensor(min(positions - 4, 510))
    state[f"{prefix}subwords.leading_space"] = torch.tensor(False)
