"""Word vectors from a pretrained transformer, for text of any length."""

from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256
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
from my_library.nn.subwords import Ids, Subwords, word_means
from my_library.nn.words import WordEncoder, Words, batch_by_length, word_mask

# Larger passes are slower on a CPU.
_SUBWORDS_PER_PASS = 512
_SUBWORDS_PER_GPU_PASS = 16_384
# The ranges of a layer's inputs hardly depend on the text. Editing this changes stored models.
_SAMPLE = (
    "Heavy rain closed two bridges in the north on Tuesday, and 1,400 people left their homes. "
    '"We have never seen anything like it," Mayor Ortiz said. The company, whose shares fell 3%, '
    "denied the charges after a court had ordered an inquiry. Why did she win the final? Nobody "
    "knows, but scientists are testing samples (mostly of ice) that arrived last year."
)


@WordEncoder.register("transformer")
class TransformerEncoder(WordEncoder):
    """A learned mix of ``layers`` (0 is the embeddings), averaged over each word's subwords.

    The top ``adapted_layers`` get adapters of ``adapter_rank``, and training keeps up to
    ``cache_gigabytes`` of what the frozen layers below them give. With ``int8``, linear layers run
    in 8 bits where the CPU can. ``trainable`` fine-tunes the whole transformer instead.

    ``precise`` 8-bit layers have a sixth of the rounding error. With ``attention``, a model can ask
    for the words' queries and keys, if ``num_heads`` says that this kind of transformer has them.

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
        precise: bool = False,
        attention: bool = False,
    ) -> None:
        super().__init__()
        tokenizer, transformer = load_transformer(model_name, revision, model_type)
        if transformer.config.model_type == "bart":
            transformer = transformer.get_encoder()
        window_size = _window_size(model_name, tokenizer, transformer)
        self.subwords = Subwords(tokenizer, min(window_size, max_window or window_size))
        sample = None
        if int8 and precise:
            sample = torch.tensor([tokenizer(_SAMPLE)["input_ids"][:window_size]])
        self.backbone = Backbone(
            transformer, layers, adapted_layers, adapter_rank, int8, trainable, attention, sample
        )
        self.num_heads = len(self.backbone.projections) * transformer.config.num_attention_heads
        self.mix = torch.nn.Parameter(torch.zeros(len(layers)))
        self.int8 = int8
        self._frozen_layers = (model_name, revision, int8, precise, *self.backbone.lower_layers)
        self._cache_bytes = 1e9 * cache_gigabytes
        self._cache: OutputCache | None = None

    def get_output_dim(self) -> int:
        return self.backbone.transformer.config.hidden_size

    def fingerprint(self) -> bytes:
        """Encoders with the same fingerprint give the same vectors."""
        digest = sha256(repr((self._frozen_layers, self.backbone.layers, self.num_heads)).encode())
        for tensor in self.state_dict().values():
            digest.update(tensor.cpu().numpy().tobytes())
        return digest.digest()

    def forward(self, words: Sequence[Words]) -> Tensor:
        means = word_means(*self._run(words, num_inputs=0))
        return pad_sequence(list(means.split([len(text) for text in words])), batch_first=True)

    def with_heads(self, words: Words) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
        """One text's vectors, and a function from the sorted indices of some of its words to their
        queries and keys in all layers, (num_indices, 2, num_heads, head_dim).
        """
        states, sizes = self._run([words], len(self.backbone.projections))
        size, word_of = self.get_output_dim(), torch.repeat_interleave(sizes)

        def heads(indices: Tensor) -> Tensor:
            inputs = word_means(states[torch.isin(word_of, indices), size:], sizes[indices])
            return self._project(inputs.split(size, dim=1))

        return word_means(states[:, :size], sizes), heads

    def _project(self, layer_inputs: Sequence[Tensor]) -> Tensor:
        pairs = zip(self.backbone.projections, layer_inputs, strict=True)
        with self._autocast():
            found = [torch.stack([each(inputs) for each in both], dim=1) for both, inputs in pairs]
        return torch.cat(found, dim=2).unflatten(2, (self.num_heads, -1))

    def _autocast(self) -> torch.autocast:
        """Around 8-bit layers, a CPU's 16-bit mode would only add conversions."""
        return torch.autocast("cpu", enabled=torch.is_autocast_enabled("cpu") and not self.int8)

    def _run(self, words: Sequence[Words], num_inputs: int) -> tuple[Tensor, Tensor]:
        if self.training and not self.backbone.trainable and self._cache is None:
            self._cache = OutputCache.shared(self._frozen_layers, self._cache_bytes)
        with self._autocast():
            return self.subwords(words, partial(self._encode, num_inputs))

    def _encode(self, num_inputs: int, windows: list[Ids]) -> list[Tensor]:
        mix = partial(self._mix, num_inputs)
        # Validation shares the cache that training has started; prediction keeps none.
        if self._cache is None:
            return self._in_passes(windows, lambda ids: mix(self._lower(ids), ids))
        lower = self._cache.get(
            windows, lambda missing: self._in_passes(missing, lambda ids: self._lower(ids).half())
        )
        return self._in_passes(
            windows, lambda ids: mix(pad_sequence([lower[each] for each in ids], True), ids)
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

    def _mix(self, num_inputs: int, lower: Tensor, batch: list[Ids]) -> Tensor:
        """(batch_size, num_subwords, dim): the mix, then the inputs of the first layers."""
        hidden = self.backbone.upper(lower, word_mask(batch, lower.device))
        layers = [hidden[layer] for layer in self.backbone.layers]
        mixed = layers[0].new_zeros(())
        for layer, weight in zip(layers, self.mix.softmax(dim=0), strict=True):
            mixed = mixed + weight * torch.nn.functional.layer_norm(layer, layer.shape[-1:])
        return torch.cat([mixed, *(hidden[at] for at in range(num_inputs))], dim=2)


def _window_size(model_name: str, tokenizer: Any, transformer: Any) -> int:
    """The subwords that fit between the two special tokens."""
    config = transformer.config
    special = (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
    positions = getattr(config, "max_position_embeddings", -1)
    if hasattr(transformer, "decoder") or None in special or positions < 8:
        raise InputError(
            f"{model_name} is a {config.model_type} model, but an encoder must be of BERT's kind, "
            "such as RoBERTa, XLM-R, ELECTRA or ModernBERT, or be BART"
        )
    # RoBERTa counts its positions from after the padding index.
    padding = getattr(getattr(transformer, "embeddings", None), "padding_idx", None)
    return positions - 2 - (0 if padding is None else padding + 1)
