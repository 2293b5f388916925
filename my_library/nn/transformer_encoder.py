"""Word vectors from a pretrained transformer, for text of any length."""

from collections import UserDict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any
from weakref import WeakValueDictionary

import torch
from more_itertools import map_reduce
from torch import Tensor
from torch.nn import ModuleList
from torch.nn.utils.rnn import pad_sequence

from my_library.errors import InputError
from my_library.nn.hub import load_transformer
from my_library.nn.int8 import quantize, uses_int8
from my_library.nn.windows import cover
from my_library.nn.words import WordEncoder, Words, batch_by_length, word_mask

Ids = tuple[int, ...]

# Larger passes are slower on a CPU.
_SUBWORDS_PER_PASS = 512
_SUBWORDS_PER_GPU_PASS = 16_384
_MAX_WINDOW = 510
# Their layers can be called one by one.
_ADAPTABLE = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")
# Models that are trained one after another on the same frozen layers share those layers' outputs.
_CACHES: WeakValueDictionary[tuple, UserDict[Ids, Tensor]] = WeakValueDictionary()


@WordEncoder.register("transformer")
class TransformerEncoder(WordEncoder):
    """A learned mix of ``layers`` (0 is the embeddings), averaged over each word's subwords.

    Layers above the highest one are never run. The top ``adapted_layers`` of the rest get adapters
    of ``adapter_rank``. Training keeps the frozen layers' outputs in memory, and only what it
    changes is saved. With ``int8``, linear layers run in 8 bits where the CPU can.
    ``trainable`` fine-tunes the whole transformer instead, at full precision.

    ``model_type`` (such as ``bert``) is for old models whose configuration does not state it.
    """

    def __init__(
        self,
        model_name: str,
        layers: list[int],
        revision: str | None = None,
        model_type: str | None = None,
        adapted_layers: int = 0,
        adapter_rank: int = 16,
        int8: bool = False,
        trainable: bool = False,
    ) -> None:
        super().__init__()
        self.tokenizer, self.transformer = load_transformer(model_name, revision, model_type)
        config = self.transformer.config
        depth = config.num_hidden_layers
        if not layers or not all(0 <= layer <= depth for layer in layers):
            raise InputError(f"{model_name} has the layers 0 to {depth}, but got {layers}")
        if trainable and (int8 or adapted_layers):
            raise InputError("a trainable encoder can have neither int8 nor adapted_layers")
        if adapted_layers and not (int8 and adapted_layers < max(layers)):
            raise InputError(f"adapted_layers needs int8, and must be below {max(layers)}")
        if adapted_layers and config.model_type not in _ADAPTABLE:
            raise InputError(f"adapted_layers needs a model of a type out of {_ADAPTABLE}")
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None
        self.transformer.requires_grad_(trainable)
        self.trainable, self.int8 = trainable, int8
        self.layers = sorted(layers)
        # The transformer keeps the layers up to here, and the adapted ones are taken out of it.
        self.seam = max(layers) - adapted_layers
        self.lower_layers = [*(layer for layer in self.layers if layer < self.seam), self.seam]
        self.adapted = ModuleList()
        for module in self.transformer.modules():
            if isinstance(module, ModuleList) and len(module) == depth:
                self.adapted = module[self.seam : max(layers)]
                del module[max(self.seam, 1) :]
        if int8:
            quantize(self.transformer)
            quantize(self.adapted, adapter_rank)
        # Two positions go to the special tokens, and RoBERTa keeps two more.
        self.window_size = min(config.max_position_embeddings - 4, _MAX_WINDOW)
        self.mix = torch.nn.Parameter(torch.zeros(len(layers)))
        self._cache_key = (model_name, revision, int8, *self.lower_layers)
        self._cache: UserDict[Ids, Tensor] | None = None
        if not trainable:
            self.register_state_dict_post_hook(_drop_frozen)
            self.register_load_state_dict_pre_hook(_restore_frozen)

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def train(self, mode: bool = True) -> "TransformerEncoder":
        super().train(mode)
        self.transformer.train(mode and self.trainable)
        # The adapters learn, but their layers have no dropout, which is slow on a CPU.
        for module in self.adapted.modules():
            module.training = mode and isinstance(module, torch.nn.Linear)
        return self

    def forward(self, words: Sequence[Words]) -> Tensor:
        types = list(dict.fromkeys(chain.from_iterable(words)))
        type_ids = self.tokenizer(types, add_special_tokens=False)["input_ids"]
        unknown = [self.tokenizer.unk_token_id]
        subwords = {word: ids or unknown for word, ids in zip(types, type_ids, strict=True)}
        text_ids = [[piece for word in text for piece in subwords[word]] for text in words]
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        windows = [(ids, each) for ids in text_ids for each in cover(len(ids), self.window_size)]
        outputs = self._encode([(first, *ids[start:end], last) for ids, (start, end, _) in windows])
        # Shape: (total_subwords, hidden_size)
        states = torch.cat([a[1:][b.keep] for a, (_, b) in zip(outputs, windows, strict=True)])
        sizes = torch.tensor(
            [len(subwords[w]) for text in words for w in text], device=states.device
        )
        sums = states.new_zeros(len(sizes), states.size(1))
        means = sums.index_add(0, torch.repeat_interleave(sizes), states) / sizes[:, None]
        return pad_sequence(list(means.split([len(text) for text in words])), batch_first=True)

    def _encode(self, windows: list[Ids]) -> list[Tensor]:
        """(num_subwords, hidden_size) for each window."""
        if self.training and not self.trainable and self._cache is None:
            self._cache = _CACHES.setdefault(self._cache_key, UserDict())
        # Validation shares the cache that training has started; prediction keeps none.
        if (cache := self._cache) is None:
            return self._in_passes(
                windows, lambda ids: self._run_upper(self._run_lower(ids).float(), ids)
            )
        missing = list(dict.fromkeys(ids for ids in windows if ids not in cache))
        found = self._in_passes(missing, lambda ids: self._run_lower(ids).half())
        cache.update(zip(missing, found, strict=True))
        return self._in_passes(
            windows,
            lambda ids: self._run_upper(pad_sequence([cache[i] for i in ids], True).float(), ids),
        )

    def _in_passes(self, windows: list[Ids], run: Callable[[list[Ids]], Tensor]) -> list[Tensor]:
        """Rounding would magnify the traces that padding leaves, so 8-bit prediction has none."""
        may_pad = self.training or not (self.int8 and uses_int8(self.mix))
        size = _SUBWORDS_PER_PASS if self.mix.is_cpu else _SUBWORDS_PER_GPU_PASS
        outputs: dict[Ids, Tensor] = {}
        for group in map_reduce(windows, lambda ids: may_pad or len(ids)).values():
            for indices in batch_by_length(list(map(len, group)), size):
                batch = [group[at] for at in indices]
                outputs |= {a: b[: len(a)] for a, b in zip(batch, run(batch), strict=True)}
        return [outputs[ids] for ids in windows]

    def _run_lower(self, batch: list[Ids]) -> Tensor:
        """(batch_size, num_subwords, num_lower_layers, hidden_size)"""
        rows = [torch.tensor(ids, device=self.mix.device) for ids in batch]
        hidden = self.transformer(
            input_ids=pad_sequence(rows, True, self.tokenizer.pad_token_id),
            attention_mask=word_mask(batch, self.mix.device),
            output_hidden_states=True,
        ).hidden_states
        states = torch.stack([hidden[layer] for layer in self.lower_layers], dim=2)
        # Adapted layers would magnify any difference from what the cache holds.
        return states.half() if self.adapted else states

    def _run_upper(self, lower: Tensor, batch: list[Ids]) -> Tensor:
        """(batch_size, num_subwords, hidden_size): run the adapted layers, and mix."""
        hidden = dict(zip(self.lower_layers, lower.unbind(dim=2), strict=True))
        mask = word_mask(batch, lower.device)[:, None, None]
        for below, module in enumerate(self.adapted, start=self.seam):
            hidden[below + 1] = module(hidden[below], attention_mask=mask)
        mixed = lower.new_zeros(())
        for layer, weight in zip(self.layers, self.mix.softmax(dim=0), strict=True):
            mixed = mixed + weight * torch.nn.functional.layer_norm(hidden[layer], lower.shape[-1:])
        return mixed


def _frozen(encoder: TransformerEncoder, prefix: str) -> dict[str, Tensor]:
    adapted = encoder.adapted.state_dict(prefix=f"{prefix}adapted.")
    return encoder.transformer.state_dict(prefix=f"{prefix}transformer.") | {
        key: value for key, value in adapted.items() if not key.endswith((".down", ".up"))
    }


def _drop_frozen(encoder: TransformerEncoder, state: dict, prefix: str, *_: Any) -> None:
    for key in _frozen(encoder, prefix):
        del state[key]


def _restore_frozen(encoder: TransformerEncoder, state: dict, prefix: str, *_: Any) -> None:
    state.update(_frozen(encoder, prefix))
