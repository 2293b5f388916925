"""Word vectors from a pretrained transformer, for text of any length."""

import logging
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from my_library.errors import InputError
from my_library.nn.words import WordEncoder, Words, batch_by_length

logger = logging.getLogger(__name__)

# Larger passes are slower on a CPU.
_SUBWORDS_PER_PASS = 512
_MAX_WINDOW = 510


class Window(NamedTuple):
    """Subwords ``start:end`` are encoded together, and the vectors of ``keep`` are used."""

    start: int
    end: int
    keep: slice


def cover(length: int, size: int) -> list[Window]:
    """Overlapping windows whose kept parts tile ``length`` and have context on both sides.

    >>> [(start, end, keep.start, keep.stop) for start, end, keep in cover(12, size=8)]
    [(0, 8, 0, 6), (4, 12, 2, 8)]
    """
    starts = [*range(0, length - size, size - size // 4), max(length - size, 0)]
    middles = [(a + size + b) // 2 for a, b in zip(starts, starts[1:], strict=False)]
    cuts = [0, *middles, length]
    return [
        Window(start, min(start + size, length), slice(cuts[at] - start, cuts[at + 1] - start))
        for at, start in enumerate(starts)
    ]


def _load(model_name: str, revision: str | None, model_type: str | None) -> tuple[Any, Any]:
    import transformers
    from huggingface_hub import try_to_load_from_cache

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        is_here = Path(model_name).is_dir() or isinstance(
            try_to_load_from_cache(model_name, "model.safetensors", revision=revision), str
        )
        if not is_here:
            logger.warning("Downloading %s from Hugging Face. This happens once.", model_name)
        options: dict[str, Any] = {
            "revision": revision,
            "trust_remote_code": False,
            "local_files_only": is_here,
        }
        config = transformers.CONFIG_MAPPING[model_type] if model_type else transformers.AutoConfig
        options["config"] = config.from_pretrained(model_name, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            model_name, add_prefix_space=True, split_special_tokens=True, **options
        )
        model = transformers.AutoModel.from_pretrained(model_name, dtype=torch.float32, **options)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the encoder {model_name}, which must be a folder or a Hugging Face model "
            f"(its first use needs the network): {str(error).splitlines()[0]}"
        ) from error
    return tokenizer, model


@WordEncoder.register("transformer")
class TransformerEncoder(WordEncoder):
    """A learned mix of ``layers`` (0 is the embeddings), averaged over each word's subwords.

    Layers above the highest one are never run. Unless it is ``trainable``, the transformer is left
    out of the saved weights, and training encodes each text once and keeps the result in memory.
    ``model_type`` (such as ``bert``) is for old models whose configuration does not state it.
    """

    def __init__(
        self,
        model_name: str,
        layers: list[int],
        revision: str | None = None,
        model_type: str | None = None,
        trainable: bool = False,
    ) -> None:
        super().__init__()
        self.tokenizer, self.transformer = _load(model_name, revision, model_type)
        depth = self.transformer.config.num_hidden_layers
        if not layers or not all(0 <= layer <= depth for layer in layers):
            raise InputError(f"{model_name} has the layers 0 to {depth}, but got {layers}")
        for module in self.transformer.modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == depth:
                del module[max(*layers, 1) :]
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None
        self.transformer.requires_grad_(trainable)
        self.layers = layers
        self.trainable = trainable
        # Two positions go to the special tokens, and RoBERTa keeps two more.
        self.window_size = min(self.transformer.config.max_position_embeddings - 4, _MAX_WINDOW)
        self.mix = torch.nn.Parameter(torch.zeros(len(layers)))
        self._cache: dict[tuple[str, ...], Tensor] = {}
        if not trainable:
            self.register_state_dict_post_hook(_drop_frozen)
            self.register_load_state_dict_pre_hook(_restore_frozen)

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def train(self, mode: bool = True) -> "TransformerEncoder":
        super().train(mode)
        self.transformer.train(mode and self.trainable)
        return self

    def forward(self, words: Sequence[Words]) -> Tensor:
        keys = [tuple(each) for each in words]
        # Validation shares the cache that training has started; prediction keeps none.
        keeps = not self.trainable and (self.training or bool(self._cache))
        cache = self._cache if keeps else {}
        missing = list(dict.fromkeys(key for key in keys if key not in cache))
        for key, vectors in zip(missing, self._encode(missing), strict=True):
            cache[key] = vectors.half() if keeps else vectors
        weights = self.mix.softmax(dim=0)
        return pad_sequence([weights @ cache[key].float() for key in keys], batch_first=True)

    def _encode(self, texts: Sequence[Words]) -> list[Tensor]:
        """One tensor (num_words, num_layers, hidden_size) for each text."""
        types = list(dict.fromkeys(chain.from_iterable(texts)))
        if not types:
            return []
        type_ids = self.tokenizer(types, add_special_tokens=False)["input_ids"]
        unknown = [self.tokenizer.unk_token_id]
        subwords = {word: ids or unknown for word, ids in zip(types, type_ids, strict=True)}
        text_ids = [[piece for word in text for piece in subwords[word]] for text in texts]
        windows = [cover(len(ids), self.window_size) for ids in text_ids]
        inputs = [
            ids[start:end]
            for ids, each in zip(text_ids, windows, strict=True)
            for start, end, _ in each
        ]
        outputs = iter(self._run(inputs))
        encoded = []
        for text, each in zip(texts, windows, strict=True):
            # Shape: (num_subwords, num_layers, hidden_size)
            states = torch.cat([next(outputs)[window.keep] for window in each])
            sizes = torch.tensor([len(subwords[word]) for word in text], device=states.device)
            sums = states.new_zeros(len(text), *states.shape[1:])
            sums = sums.index_add(0, torch.repeat_interleave(sizes), states)
            encoded.append(sums / sizes[:, None, None])
        return encoded

    def _run(self, inputs: list[list[int]]) -> list[Tensor]:
        """One tensor (num_subwords, num_layers, hidden_size) for each window."""
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        outputs: dict[int, Tensor] = {}
        for batch in batch_by_length([len(ids) + 2 for ids in inputs], _SUBWORDS_PER_PASS):
            rows = [
                torch.tensor([first, *inputs[at], last], device=self.mix.device) for at in batch
            ]
            hidden = self.transformer(
                input_ids=pad_sequence(rows, True, self.tokenizer.pad_token_id),
                attention_mask=pad_sequence([torch.ones_like(row) for row in rows], True),
                output_hidden_states=True,
            ).hidden_states
            states = torch.stack([hidden[layer] for layer in self.layers], dim=2)
            states = torch.nn.functional.layer_norm(states, states.shape[-1:])
            for row, at in enumerate(batch):
                outputs[at] = states[row, 1 : len(inputs[at]) + 1]
        return [outputs[at] for at in range(len(inputs))]


def _drop_frozen(encoder: TransformerEncoder, state: dict, prefix: str, *_: Any) -> None:
    for key in encoder.transformer.state_dict(prefix=f"{prefix}transformer."):
        del state[key]


def _restore_frozen(encoder: TransformerEncoder, state: dict, prefix: str, *_: Any) -> None:
    state.update(encoder.transformer.state_dict(prefix=f"{prefix}transformer."))
