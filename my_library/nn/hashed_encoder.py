"""Word vectors from hashed spelling features: small, fast, and with no vocabulary."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy
import torch
from torch import Tensor

from my_library.nn.words import WordEncoder, Words, word_mask

_NUM_WHOLE_WORD_FEATURES = 2


@lru_cache(maxsize=1 << 17)
def _hash_features(word: str) -> tuple[int, ...]:
    lower = re.sub(r"\d", "0", word.lower().replace("ß", "ss"))
    kinds = "".join(
        "X" if c.isupper() else "x" if c.isalpha() else c for c in re.sub(r"\d", "0", word)
    )
    shape = re.sub(r"(.)\1{3,}", r"\1\1\1", kinds)
    case = shape[:1]
    features = (lower, case + lower, shape, lower[:3], *(case + lower[-n:] for n in (1, 2, 3, 4)))
    return tuple(
        zlib.crc32(f"{index}{feature}".encode(errors="replace"))
        for index, feature in enumerate(features)
    )


@WordEncoder.register("hashed")
class HashedEncoder(WordEncoder):
    """Sums embeddings of a word's form, shape, prefix and suffixes.

    In training, ``word_dropout`` hides the whole form, so that unknown words get useful vectors.
    """

    def __init__(self, embedding_dim: int, num_buckets: int, word_dropout: float = 0.1) -> None:
        super().__init__()
        self.embedding = torch.nn.EmbeddingBag(num_buckets, embedding_dim, mode="sum")
        torch.nn.init.normal_(self.embedding.weight, std=0.05)
        self.word_dropout = word_dropout

    def get_output_dim(self) -> int:
        return self.embedding.embedding_dim

    def forward(self, words: Sequence[Words]) -> Tensor:
        device = self.embedding.weight.device
        types: dict[str, int] = {}
        type_ids = [types.setdefault(word, len(types)) for each in words for word in each]
        hashes = numpy.array([_hash_features(word) for word in types])
        # Shape: (num_types, num_features)
        buckets = torch.as_tensor(hashes % self.embedding.num_embeddings, device=device)
        weights = torch.ones(buckets.shape, device=device)
        if self.training:
            is_kept = torch.rand(len(types), 1, device=device) >= self.word_dropout
            weights[:, :_NUM_WHOLE_WORD_FEATURES] = is_kept
        mask = word_mask(words, device)
        padded = torch.zeros(mask.shape, dtype=torch.long, device=device)
        padded[mask] = torch.tensor(type_ids, device=device)
        vectors = self.embedding(buckets, per_sample_weights=weights)
        return torch.nn.functional.embedding(padded, vectors)
