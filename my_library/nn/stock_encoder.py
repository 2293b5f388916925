"""Any of AllenNLP's own token embedders as a word encoder."""

from collections.abc import Sequence

from allennlp.data import Batch, Instance, TokenIndexer, Vocabulary
from allennlp.modules import TextFieldEmbedder
from allennlp.nn.util import move_to_device
from torch import Tensor

from my_library.nn.fields import to_text_field
from my_library.nn.words import WordEncoder, Words


@WordEncoder.register("text_field_embedder")
class StockEncoder(WordEncoder):
    """It must give one vector a word, as ``pretrained_transformer_mismatched`` does.

    An embedder with a vocabulary needs the reader to have the same ``token_indexers``, which the
    templates see to.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        token_indexers: dict[str, TokenIndexer],
        embedder: TextFieldEmbedder,
    ) -> None:
        super().__init__()
        self.vocab, self.token_indexers, self.embedder = vocab, token_indexers, embedder

    def get_output_dim(self) -> int:
        return self.embedder.get_output_dim()

    def forward(self, words: Sequence[Words]) -> Tensor:
        batch = Batch(Instance({"text": to_text_field(w, self.token_indexers)}) for w in words)
        batch.index_instances(self.vocab)
        device = next(self.parameters()).device
        return self.embedder(move_to_device(batch.as_tensor_dict()["text"], device))
