"""A file that travels inside a model's weights."""

from pathlib import Path

import numpy
import torch
from torch import Tensor


class PackedFile(torch.nn.Module):
    """It is read when training starts. Loading an archive never opens ``path``."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.path, self.data = path, b""

    def train(self, mode: bool = True) -> "PackedFile":
        if mode and not self.data:
            self.data = Path(self.path).read_bytes()
        return super().train(mode)

    def get_extra_state(self) -> Tensor:
        return torch.tensor(numpy.frombuffer(self.data, numpy.uint8))

    def set_extra_state(self, state: Tensor) -> None:
        self.data = state.cpu().numpy().tobytes()
