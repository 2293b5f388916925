"""From a document, with or without given events, to an event hierarchy."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from allennlp.common import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor
from more_itertools import chunked

from my_library.errors import InputError
from my_library.nn.fields import get_record
from my_library.nn.predictor import Text, TextPredictor, to_document
from my_library.subevents.base_model import SubeventModel
from my_library.subevents.cross_segment import CrossSegmentModel
from my_library.subevents.documents import located
from my_library.subevents.hierarchy import EventHierarchy, list_passages, list_relations
from my_library.subevents.layout import lay_out
from my_library.subevents.reader import EventReader, Example
from my_library.subevents.records import with_events
from my_library.subevents.structure import EventDecoding, EventScores, decode
from my_library.text.documents import Document
from my_library.text.listing import printable

MAX_DOCUMENT_TOKENS = 50_000
_DOCUMENTS_AT_ONCE = 16


@Predictor.register("subevents")
class SubeventPredictor(TextPredictor[EventHierarchy]):
    """Finds the events of a text, unless they are given, and relates them.

    ``threshold`` replaces the model's own: a higher one gives fewer and surer links.
    """

    _model: SubeventModel | CrossSegmentModel
    _dataset_reader: EventReader

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        mixed_precision: bool = False,
        threshold: float | None = None,
    ) -> None:
        super().__init__(model, dataset_reader, mixed_precision)
        self.decoding = self._model.decoding
        if threshold is not None:
            self.decoding = replace(self.decoding, threshold=threshold)

    def __call__(
        self, text: Text, events: Iterable[tuple[int, int]] | None = None
    ) -> EventHierarchy:
        """``events`` are the character spans of your own event mentions."""
        if events is None:
            return super().__call__(text)
        try:
            spans = [{"start": start, "end": end} for start, end in events]
        except (TypeError, ValueError):
            raise InputError(
                "expected pairs of start and end, such as [(4, 9)], as events"
            ) from None
        return super().__call__(with_events(to_document(text), {"events": spans}))

    def stream(self, documents: Sequence[Document]) -> Iterator[tuple[int, EventHierarchy]]:
        batches = chunked(documents, _DOCUMENTS_AT_ONCE)
        return enumerate(result for batch in batches for result in self._predict(batch))

    def _predict(self, documents: Sequence[Document]) -> list[EventHierarchy]:
        """A document's own events are kept, and its links ignored."""
        examples = list(map(self._to_example, documents))
        found = self._run_model(
            list(map(self._dataset_reader.text_to_instance, examples)),
            lambda **fields: self._model(**fields)["scores"],
        )
        pairs = zip(examples, found, strict=True)
        return [_to_hierarchy(each, scores, self.decoding) for each, scores in pairs]

    def _to_example(self, document: Document) -> Example:
        layout = lay_out(document, self.language)
        with located(document.source):
            if (size := len(layout.tokens)) > MAX_DOCUMENT_TOKENS:
                raise InputError(
                    f"the document has {size:,} tokens, and the limit is {MAX_DOCUMENT_TOKENS:,}: "
                    "split it into articles or chapters"
                )
        return Example(with_events(document), layout)

    @staticmethod
    def _to_json(result: EventHierarchy) -> JsonDict:
        return result.to_json()

    @classmethod
    def evaluated(cls, model: Any, batch: dict[str, Any], output: dict[str, Any]) -> list[JsonDict]:
        pairs = zip(batch["example"], output["scores"], strict=True)
        return [_to_hierarchy(each, scores, model.decoding).to_json() for each, scores in pairs]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        return self.predict_batch_json([get_record(each, "example").document for each in instances])


def _to_hierarchy(example: Example, scores: EventScores, options: EventDecoding) -> EventHierarchy:
    document, structure = example.document, decode(scores, example.layout, options)
    return EventHierarchy(
        document.name and printable(document.name),
        document.text,
        scores.events,
        list_relations(scores.events, structure.relations, scores.relations),
        structure.forest,
        list_passages(structure.boundaries, example.layout.sentences),
    )
