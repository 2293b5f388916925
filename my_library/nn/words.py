"""The interface of word encoders, and batching by length."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common import Registrable
from torch import Tensor

from my_library.nn.fields import Words


class WordEncoder(torch.nn.Module, Registrable):
    def get_output_dim(self) -> int:
        raise NotImplementedError

    def forward(self, words: Sequence[Words]) -> Tensor:
        """Return (batch_size, num_words, output_dim). Values at padded positions mean nothing."""
        raise NotImplementedError


@WordEncoder.register("concatenated")
class ConcatenatedEncoder(WordEncoder):
    def __init__(self, encoders: list[WordEncoder]) -> None:
        super().__init__()
        self.encoders = torch.nn.ModuleList(encoders)
        self.output_dim = sum(encoder.get_output_dim() for encoder in encoders)

    def get_output_dim(self) -> int:
        return self.output_dim

    def forward(self, words: Sequence[Words]) -> Tensor:
        return torch.cat([encoder(words) for encoder in self.encoders], dim=-1)


def word_mask(words: Sequence[Sequence[Any]], device: torch.device) -> Tensor:
    """(batch_size, num_words), true for real words."""
    lengths = torch.tensor([len(each) for each in words], device=device)
    return torch.arange(int(lengths.max()), device=device) < lengths[:, None]


def batch_by_length(lengths: Sequence[int], max_cells: int) -> list[list[int]]:
    """Group indices, longest first, so that a padded batch has at most ``max_cells`` cells.

    At most an eighth of that number is padding.

    >>> batch_by_length([2, 9, 3, 3], max_cells=6)
    [[1], [2, 3], [0]]
    """
    batches: list[list[int]] = []
    longest = padding = 0
    for index in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        padding += longest - lengths[index]
        if batches and (len(batches[-1]) + 1) * longest <= max_cells and 8 * padding <= max_cells:
            batches[-1].append(index)
        else:
            batches.append([index])
            longest, padding = lengths[index], 0
    return batches
