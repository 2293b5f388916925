"""Word vectors from a pretrained transformer, for text of any length."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from more_itertools import map_reduce
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from my_library.errors import InputError
from my_library.nn.backbone import Backbone
from my_library.nn.hub import load_transformer
from my_library.nn.int8 import has_int8
from my_library.nn.output_cache import OutputCache
from my_library.nn.subwords import Ids, Subwords
from my_library.nn.words import WordEncoder, Words, batch_by_length, word_mask

# Larger passes are slower on a CPU.
_SUBWORDS_PER_PASS = 512
_SUBWORDS_PER_GPU_PASS = 16_384


@WordEncoder.register("transformer")
class TransformerEncoder(WordEncoder):
    """A learned mix of ``layers`` (0 is the embeddings), averaged over each word's subwords.

    The top ``adapted_layers`` get adapters of ``adapter_rank``, and training keeps up to
    ``cache_gigabytes`` of what the frozen layers below them give. With ``int8``, linear layers run
    in 8 bits where the CPU can. ``trainable`` fine-tunes the whole transformer instead.

    A window has as many subwords as the model takes, or ``max_window``. ``model_type`` (such as
    ``bert``) is for old models whose configuration does not state it.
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
        max_window: int | None = None,
        cache_gigabytes: float = 4.0,
    ) -> None:
        super().__init__()
        tokenizer, transformer = load_transformer(model_name, revision, model_type)
        window_size = _window_size(model_name, tokenizer, transformer)
        self.subwords = Subwords(tokenizer, min(window_size, max_window or window_size))
        self.backbone = Backbone(transformer, layers, adapted_layers, adapter_rank, int8, trainable)
        self.mix = torch.nn.Parameter(torch.zeros(len(layers)))
        self.int8 = int8
        self._frozen_layers = (model_name, revision, int8, *self.backbone.lower_layers)
        self._cache_bytes = 1e9 * cache_gigabytes
        self._cache: OutputCache | None = None

    def get_output_dim(self) -> int:
        return self.backbone.transformer.config.hidden_size

    def forward(self, words: Sequence[Words]) -> Tensor:
        if self.training and not self.backbone.trainable and self._cache is None:
            self._cache = OutputCache.shared(self._frozen_layers, self._cache_bytes)
        # Around 8-bit layers, a CPU's 16-bit mode would only add conversions.
        with torch.autocast("cpu", enabled=torch.is_autocast_enabled("cpu") and not self.int8):
            return self.subwords(words, self._encode)

    def _encode(self, windows: list[Ids]) -> list[Tensor]:
        # Validation shares the cache that training has started; prediction keeps none.
        if self._cache is None:
            return self._in_passes(windows, lambda ids: self._mix(self._lower(ids), ids))
        lower = self._cache.get(
            windows, lambda missing: self._in_passes(missing, lambda ids: self._lower(ids).half())
        )
        return self._in_passes(
            windows, lambda ids: self._mix(pad_sequence([lower[each] for each in ids], True), ids)
        )

    def _in_passes(self, windows: list[Ids], run: Callable[[list[Ids]], Tensor]) -> list[Tensor]:
        """Rounding would magnify the traces that padding leaves, so 8-bit prediction has none."""
        may_pad = self.training or not (self.int8 and has_int8(self.mix))
        size = _SUBWORDS_PER_PASS if self.mix.is_cpu else _SUBWORDS_PER_GPU_PASS
        size *= 1 + self.training
        outputs: dict[Ids, Tensor] = {}
        for group in map_reduce(windows, lambda ids: may_pad or len(ids)).values():
            for indices in batch_by_length(list(map(len, group)), size):
                batch = [group[at] for at in indices]
                outputs |= {a: b[: len(a)] for a, b in zip(batch, run(batch), strict=True)}
        return [outputs[ids] for ids in windows]

    def _lower(self, batch: list[Ids]) -> Tensor:
        rows = [torch.tensor(ids, device=self.mix.device) for ids in batch]
        padded = pad_sequence(rows, True, self.subwords.tokenizer.pad_token_id)
        return self.backbone.lower(padded, word_mask(batch, padded.device))

    def _mix(self, lower: Tensor, batch: list[Ids]) -> Tensor:
        """(batch_size, num_subwords, hidden_size)"""
        layers = self.backbone.upper(lower, word_mask(batch, lower.device))
        mixed = layers[0].new_zeros(())
        for layer, weight in zip(layers, self.mix.softmax(dim=0), strict=True):
            mixed = mixed + weight * torch.nn.functional.layer_norm(layer, layer.shape[-1:])
        return mixed


def _window_size(model_name: str, tokenizer: Any, transformer: Any) -> int:
    """The subwords that fit between the two special tokens."""
    config = transformer.config
    special = (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
    positions = getattr(config, "max_position_embeddings", -1)
    if config.is_encoder_decoder or None in special or positions < 8:
        raise InputError(
            f"{model_name} is a {config.model_type} model, but an encoder must be of BERT's kind, "
            "such as RoBERTa, XLM-R, ELECTRA or ModernBERT"
        )
    # RoBERTa counts its positions from after the padding index.
    padding = getattr(getattr(transformer, "embeddings", None), "padding_idx", None)
    return positions - 2 - (0 if padding is None else padding + 1)
