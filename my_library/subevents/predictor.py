"""From raw text, or text with given events, to an event hierarchy."""

from collections.abc import Iterable, Sequence

from allennlp.common import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor

from my_library.errors import InputError
from my_library.nn.fields import get_record
from my_library.nn.predictor import TextPredictor
from my_library.subevents.documents import Document
from my_library.subevents.hierarchy import EventHierarchy
from my_library.subevents.layout import lay_out
from my_library.subevents.reader import EventReader, Example
from my_library.subevents.records import from_json
from my_library.text.languages import Language

MAX_DOCUMENT_TOKENS = 50_000


@Predictor.register("subevents")
class SubeventPredictor(TextPredictor[EventHierarchy]):
    """Finds the events of a text, unless they are given, and relates them."""

    _dataset_reader: EventReader

    def __call__(
        self, text: str, events: Iterable[tuple[int, int]] | None = None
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
        return self.relate([from_json("", {"text": text, "events": spans})])[0]

    def relate(self, documents: Iterable[Document]) -> list[EventHierarchy]:
        """A document's own events are kept, and its links ignored."""
        examples = [_to_example(each, self._dataset_reader.language) for each in documents]
        return self._run_model(
            list(map(self._dataset_reader.text_to_instance, examples)),
            lambda **fields: self._model(**fields)["hierarchy"],
        )

    def _predict(self, texts: Sequence) -> list[EventHierarchy]:
        return self.relate(Document("", text.text) for text in texts)

    def _to_json(self, result: EventHierarchy) -> JsonDict:
        return result.to_json()

    def load_line(self, line: str) -> JsonDict:
        record = super().load_line(line)
        # Bad events and too many tokens are refused here, where the line is known.
        if len((document := _to_document(record)).text) > MAX_DOCUMENT_TOKENS:
            _to_example(document, self._dataset_reader.language)
        return record

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return [each.to_json() for each in self.relate(map(_to_document, inputs))]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        return [
            each.to_json()
            for each in self.relate(get_record(i, "example").document for i in instances)
        ]


def _to_document(record: JsonDict) -> Document:
    return from_json("", record)


def _to_example(document: Document, language: Language) -> Example:
    layout = lay_out(document.text, language)
    if (size := len(layout.tokens)) > MAX_DOCUMENT_TOKENS:
        raise InputError(
            f"the document has {size:,} tokens, and the limit is {MAX_DOCUMENT_TOKENS:,}: "
            "split it into articles or chapters"
        )
    return Example(document, layout)
