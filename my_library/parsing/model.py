"""A tagger, lemmatiser and biaffine dependency parser (Dozat and Manning 2017) in one model."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.models.archival import NAMED_ARCHIVES
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor
from torch.nn import Linear, Parameter
from torch.nn.functional import cross_entropy

from my_library.nn.model import ScoredModel
from my_library.nn.packed_file import PackedFile
from my_library.nn.words import WordEncoder, Words, word_mask
from my_library.parsing.analysis import Analysis
from my_library.parsing.decoding import Decoding, ParseScores, decode
from my_library.parsing.metrics import count_right
from my_library.parsing.reader import TAGS
from my_library.parsing.relink import Relinker
from my_library.text.conllu import Sentence

_MAX_DISTANCE = 20
_MASKED = -1e4


@Model.register("tagger_parser")
class TaggerParser(ScoredModel):
    """Reads words alone, and gives each sentence one tree with one root.

    Beyond the paper's parser, an arc's score has a term for its signed length, weighted by the
    dependent, which helps with little data.

    ``segmenter`` and ``relinker`` are the defaults of the predictor. The segmenter is a bundled
    one, an archive, which training copies into this model, or None for the rules. With
    ``rules_first``, it sees only the sentences that the rules may have run together.
    """

    default_predictor = "split_parse_relink"

    def __init__(
        self,
        vocab: Vocabulary,
        word_encoder: WordEncoder,
        context_encoder: Lazy[Seq2SeqEncoder],
        arc_dim: int = 256,
        label_dim: int = 128,
        num_styles: int = 1,
        dropout: float = 0.3,
        word_dropout: float = 0.0,
        decoding: Decoding | None = None,
        segmenter: str | None = "de-segmenter",
        rules_first: bool = False,
        relinker: Relinker | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.rules_first = rules_first
        self.decoding = decoding or Decoding()
        is_archive = segmenter not in NAMED_ARCHIVES
        self.own_segmenter = PackedFile(segmenter) if segmenter and is_archive else None
        self.segmenter, self.relinker = segmenter, relinker or Relinker()
        input_dim = word_encoder.get_output_dim()
        self.word_encoder = word_encoder
        self.styles = Parameter(torch.zeros(num_styles, input_dim))
        self.context_encoder = context_encoder.construct(input_size=input_dim)
        hidden_dim = self.context_encoder.get_output_dim()
        self.dropout = torch.nn.Dropout(dropout)
        self.word_dropout = torch.nn.Dropout1d(word_dropout)
        self.root = Parameter(torch.zeros(1, 1, hidden_dim))
        self.arc_dependent, self.arc_head = (Linear(hidden_dim, arc_dim) for _ in range(2))
        self.arc_product = Linear(arc_dim, arc_dim)
        self.arc_distance = Linear(arc_dim, 2 * _MAX_DISTANCE + 2)
        torch.nn.init.zeros_(self.arc_product.weight)
        self.label_dependent, self.label_head = (Linear(hidden_dim, label_dim) for _ in range(2))
        self.label_scorer = Linear(3 * label_dim, vocab.get_vocab_size("deprel"))
        self.tag_projection = Linear(hidden_dim + input_dim, 2 * label_dim)
        self.taggers = torch.nn.ModuleDict(
            {tag: Linear(2 * label_dim, vocab.get_vocab_size(tag)) for tag in TAGS}
        )

    def forward(  # type: ignore[override]
        self,
        words: Sequence[Words],
        forms: Sequence[Words],
        style: Sequence[int],
        sentence: Sequence[Sentence] = (),
        contractions: Any = None,
        heads: Tensor | None = None,
        **labels: Tensor,
    ) -> dict[str, Any]:
        """With gold trees, the ``"loss"``. For evaluation, the ``"analyses"`` that it counts."""
        scores = self.score(words, style)
        output: dict[str, Any] = {} if heads is None else {"loss": _loss(scores, heads, labels)}
        if not self.training:
            output["analyses"] = decode(scores, forms, self.vocab, self.decoding)
            if heads is not None:
                self._count(output["analyses"], sentence)
        return output

    def score(self, words: Sequence[Words], style: Sequence[int]) -> ParseScores:
        mask = word_mask(words, self.styles.device)
        embedded = self.word_dropout(self.word_encoder(words))
        embedded = self.dropout(embedded) + self.styles[list(style)][:, None]
        # Shape: (batch_size, num_words, hidden_dim)
        states = self.dropout(self.context_encoder(embedded, mask))
        # Shape: (batch_size, num_words + 1, hidden_dim)
        candidates = torch.cat([self.root.expand(len(states), -1, -1), states], dim=1)
        arcs = self._score_arcs(states, candidates, mask)
        # Shape: (total_words,). Selecting these rows is much faster than indexing by the mask.
        real = mask.flatten().nonzero()[:, 0]
        # Shape: (total_words, hidden_dim)
        own = _select(states, real)
        # Shape: (total_words, 2 * label_dim)
        tagged = self._project(self.tag_projection, torch.cat([own, _select(embedded, real)], -1))
        return ParseScores(
            mask,
            arcs,
            lambda tag, rows: self.taggers[tag](tagged[rows]),
            partial(self._score_labels, own, candidates, real),
        )

    def _project(self, layer: Linear, states: Tensor) -> Tensor:
        return self.dropout(torch.nn.functional.leaky_relu(layer(states), 0.1))

    def _score_arcs(self, states: Tensor, candidates: Tensor, mask: Tensor) -> Tensor:
        """(batch_size, num_words, num_words + 1): the score of each head for each word."""
        dependents = self._project(self.arc_dependent, states)
        scores = self.arc_product(dependents) @ self._project(self.arc_head, candidates).mT
        positions = torch.arange(candidates.size(1), device=mask.device)
        distances = positions - positions[1:, None]
        buckets = distances.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE + 1
        buckets[:, 0] = 0
        scores = scores + self.arc_distance(dependents).gather(2, buckets.expand_as(scores))
        is_head = torch.nn.functional.pad(mask, (1, 0), value=True)[:, None] & (distances != 0)
        return scores.masked_fill(~is_head, _MASKED)

    def _score_labels(self, own: Tensor, candidates: Tensor, real: Tensor, heads: Tensor) -> Tensor:
        """(total_words, num_deprels): the score of each relation to the given heads."""
        offsets = candidates.size(1) * torch.arange(len(heads), device=heads.device)[:, None]
        dependent = self._project(self.label_dependent, own)
        head = self._project(self.label_head, _select(candidates, _select(heads + offsets, real)))
        return self.label_scorer(torch.cat([dependent, head, dependent * head], dim=-1))

    def _count(self, analyses: Sequence[list[Analysis]], sentences: Sequence[Sentence]) -> None:
        for found, sentence in zip(analyses, sentences, strict=True):
            for name, right in count_right(found, sentence.words).items():
                self.scores.add_accuracy(name, right, len(found))


def _select(padded: Tensor, rows: Tensor) -> Tensor:
    """``rows`` count through the first two axes."""
    return padded.flatten(0, 1).index_select(0, rows)


def _loss(scores: ParseScores, heads: Tensor, labels: dict[str, Tensor]) -> Tensor:
    mask, tags = scores.mask, {tag: scores.tags(tag, slice(None)) for tag in TAGS}
    losses = [
        cross_entropy(each, labels[name][mask], ignore_index=0, reduction="sum")
        for name, each in (tags | {"deprel": scores.relations(heads)}).items()
    ]
    return cross_entropy(scores.arcs[mask], heads[mask]) + sum(losses) / mask.sum()
