"""From words to windows of a transformer's subwords, and from their vectors back to words."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor

from my_library.nn.fields import Words
from my_library.nn.windows import cover

Ids = tuple[int, ...]


class Subwords(torch.nn.Module):
    """How a model was fed is saved with its weights: the subwords in a window, and whether a word
    comes with a space before it, as a byte-level tokenizer saw it in running text.
    """

    window_size: Tensor
    leading_space: Tensor

    def __init__(self, tokenizer: Any, window_size: int) -> None:
        super().__init__()
        self.tokenizer = tokenizer
        bare, spaced = self._split(["a", " a"])
        self.register_buffer("window_size", torch.tensor(window_size))
        self.register_buffer("leading_space", torch.tensor(bare != spaced))

    def _split(self, words: list[str]) -> list[list[int]]:
        return self.tokenizer(words, add_special_tokens=False)["input_ids"]

    def forward(
        self, words: Sequence[Words], encode: Callable[[list[Ids]], list[Tensor]]
    ) -> tuple[Tensor, Tensor]:
        """(total_subwords, dim) for all the texts in a row, and how many subwords each word has.

        ``encode`` gives (num_subwords, dim) for each window, special tokens included.
        """
        types = list(dict.fromkeys(chain.from_iterable(words)))
        space, unknown = " " * int(self.leading_space), [self.tokenizer.unk_token_id]
        type_ids = self._split([space + word for word in types])
        subwords = {word: ids or unknown for word, ids in zip(types, type_ids, strict=True)}
        text_ids = [[piece for word in text for piece in subwords[word]] for text in words]
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        size = int(self.window_size)
        windows = [(ids, each) for ids in text_ids for each in cover(len(ids), size)]
        outputs = encode([(first, *ids[each.start : each.end], last) for ids, each in windows])
        states = torch.cat([a[1:][b.keep] for a, (_, b) in zip(outputs, windows, strict=True)])
        sizes = torch.tensor(
            [len(subwords[w]) for text in words for w in text], device=states.device
        )
        return states, sizes


def word_means(states: Tensor, sizes: Tensor) -> Tensor:
    """From (total_subwords, dim) to (total_words, dim)."""
    sums = states.new_zeros(len(sizes), states.size(1))
    return sums.index_add(0, torch.repeat_interleave(sizes), states) / sizes[:, None]
