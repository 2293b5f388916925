"""From raw text to nested sentences."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from allennlp.common import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from more_itertools import constrained_batches

from my_library.drawable import Sentences
from my_library.errors import InputError
from my_library.nn.fields import get_record
from my_library.nn.predictor import TextPredictor
from my_library.segmentation.nodes import SentenceTree, to_tree
from my_library.segmentation.reader import SegmentReader
from my_library.segmentation.segmenter import Segmenter
from my_library.segmentation.spans import Paragraph, Span
from my_library.text.conllu import Sentence
from my_library.text.languages import Language
from my_library.text.paragraphs import find_paragraphs
from my_library.text.tokens import Token

logger = logging.getLogger(__name__)

MAX_PARAGRAPH_TOKENS = 250_000
_TOKENS_AT_ONCE = 100_000


class Segmented(NamedTuple):
    """Paragraph ``number`` of the text ``text_index``. Its tokens point into ``text``."""

    text_index: int
    number: int
    text: str
    tokens: list[Token]
    sentences: list[Span]
    language: Language

    @property
    def paragraph(self) -> Paragraph:
        return Paragraph(self.tokens, self.sentences, self.language)

    def trees(self) -> list[SentenceTree]:
        return [to_tree(self.text, self.paragraph, each, self.number) for each in self.sentences]


@Predictor.register("segmenter")
class SegmenterPredictor(TextPredictor[list[SentenceTree]]):
    """Gives the top-level sentences of a text."""

    _model: Segmenter
    _dataset_reader: SegmentReader
    # The models batch by length themselves, and decode fastest with many paragraphs side by side.
    words_per_batch = 2**62

    def paragraphs(
        self, texts: Iterable[str], source: str | None = "text", language: Language | None = None
    ) -> Iterator[Segmented]:
        """Stream the segmented paragraphs of some texts.

        The rule system warns of marks that it cannot balance, in a text that it calls ``source``.
        With None it is silent. A ``language`` gives the tokens, if not the model's own.
        """
        language = language or self._dataset_reader.language
        segmented = self.segment(
            Segmented(index, number, text, language.tokenize(text, *span), [], language)
            for index, text in enumerate(texts)
            for number, span in enumerate(find_paragraphs(text))
        )
        for paragraph in segmented:
            for form, start, _ in self._model.unresolved(paragraph.paragraph) if source else ():
                logger.warning("%s: cannot balance the %s at offset %d", source, form, start)
            yield paragraph

    def segment_treebank(self, sentences: Iterable[Sentence]) -> Iterator[Segmented]:
        """Segment each CoNLL-U sentence's own text, as a paragraph."""
        texts = (sentence.surface()[0] for sentence in sentences)
        language = self._dataset_reader.language
        return self.segment(
            Segmented(0, n, text, language.tokenize(text), [], language)
            for n, text in enumerate(texts)
        )

    def segment(self, paragraphs: Iterable[Segmented]) -> Iterator[Segmented]:
        """Fill in the sentences of paragraphs that are tokenised already."""
        for batch in constrained_batches(paragraphs, _TOKENS_AT_ONCE, get_len=_size, strict=False):
            instances = [
                self._dataset_reader.text_to_instance(
                    each.text, Paragraph(each.tokens, [], self._dataset_reader.language)
                )
                for each in batch
            ]
            found = self._run_model(instances, lambda **fields: self._model(**fields)["sentences"])
            for each, sentences in zip(batch, found, strict=True):
                yield each._replace(sentences=sentences)

    def _predict(self, texts: Sequence[str]) -> list[list[SentenceTree]]:
        results: list[list[SentenceTree]] = [Sentences() for _ in texts]
        for paragraph in self.paragraphs(texts):
            results[paragraph.text_index] += paragraph.trees()
        return results

    def _to_json(self, result: list[SentenceTree]) -> JsonDict:
        return {"sentences": [tree.to_json() for tree in result]}

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        paragraphs = self.segment(
            Segmented(0, 0, get_record(each, "text"), *get_record(each, "paragraph"))
            for each in instances
        )
        return [self._to_json(paragraph.trees()) for paragraph in paragraphs]


def _size(paragraph: Segmented) -> int:
    if len(paragraph.tokens) > MAX_PARAGRAPH_TOKENS:
        raise InputError(
            f"paragraph {paragraph.number} has {len(paragraph.tokens):,} tokens, and the limit is "
            f"{MAX_PARAGRAPH_TOKENS:,}: separate paragraphs with blank lines"
        )
    return len(paragraph.tokens)
