"""Give each document its model: the one that was asked for, or that of its language."""

from collections.abc import Callable, Iterator, Sequence
from heapq import merge
from operator import itemgetter
from typing import Any, NamedTuple

from my_library.errors import InputError
from my_library.nn.predictor import TextPredictor
from my_library.parsing.predictor import ParserPredictor
from my_library.pretrained import MODELS, default_models
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.subevents.predictor import SubeventPredictor
from my_library.text.documents import Document

PREDICTORS: dict[str, type[TextPredictor]] = {
    "segment": SegmenterPredictor,
    "parse": ParserPredictor,
    "subevents": SubeventPredictor,
}
# Gives the records of some documents, each with its document's index, in that order.
Analyse = Callable[[Any, Sequence[Document]], Iterator[tuple[int, Any]]]


class Notice(NamedTuple):
    """A line for the user among the records. An error stands for a document that is left out."""

    message: str
    is_error: bool


def choose_model(task: str, language: str | None) -> str:
    """The bundled model for a text. Its language is None if it is too short to tell."""
    defaults = default_models(task)
    if language not in defaults:
        raise InputError(
            f"the text is in the language {language!r}, and {task} has bundled models only for "
            f"{' and '.join(filter(None, defaults))}: name a model with --model, or state "
            "another --language"
        )
    return defaults[language]


def mismatch(name: str, predictor: TextPredictor, document: Document) -> str | None:
    """A warning, if a model and a document are known to have different languages."""
    code = MODELS[name].language if name in MODELS else predictor.language.code
    if code and document.language not in (None, code):
        return f"the text is in the language {document.language!r}, but {name} is for {code!r}"
    return None


def stream(predictor: TextPredictor, documents: Sequence[Document]) -> Iterator[tuple[int, Any]]:
    return predictor.stream(documents)


def analyse_by_language(
    documents: Sequence[Document],
    task: str,
    model: str | None,
    load: Callable[[str], TextPredictor],
    analyse: Analyse = stream,
) -> Iterator[Any]:
    """The records of one file's documents and any notices, in the order of the documents."""
    notices: list[tuple[int, Notice]] = []
    groups: dict[str, list[int]] = {}
    for index, document in enumerate(documents):
        place = f"{document.source}: " * bool(document.source)
        try:
            groups.setdefault(model or choose_model(task, document.language), []).append(index)
        except InputError as error:
            notices.append((index, Notice(f"{place}{error}", is_error=True)))
        if model and not notices and (warning := mismatch(model, load(model), document)):
            notices.append((index, Notice(f"{place}{warning}", is_error=False)))

    def records(name: str, indices: list[int]) -> Iterator[tuple[int, Any]]:
        for at, record in analyse(load(name), [documents[index] for index in indices]):
            yield indices[at], record

    streams = (records(name, indices) for name, indices in groups.items())
    return (record for _, record in merge(notices, *streams, key=itemgetter(0)))
