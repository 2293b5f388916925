"""Give each document its model: the one that was asked for, or that of its language."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from more_itertools import constrained_batches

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
# Gives the same in parts, each of which is worked out only when it is iterated.
Divide = Callable[[Any, Sequence[Document]], Iterator[Iterator[tuple[int, Any]]]]
_CHARACTERS_IN_A_PART = 100_000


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


def parts(predictor: Any, documents: Sequence[Document]) -> Iterator[Iterator[tuple[int, Any]]]:
    return predictor.parts(documents)


def analyse_by_language(
    documents: Sequence[Document],
    task: str,
    model: str | None,
    load: Callable[[str], TextPredictor],
    analyse: Analyse = stream,
) -> Iterator[Any]:
    """The records of one file's documents and any notices, in the order of the documents."""
    return _analyse(_choose(documents, task, model, load), load, analyse)


def divide_by_language(
    documents: Sequence[Document],
    task: str,
    model: str | None,
    load: Callable[[str], TextPredictor],
    divide: Divide = parts,
) -> Iterator[Iterable[Any]]:
    """The same in parts. Short documents share one, and a long document has several."""

    def analyse(predictor: Any, group: Sequence[Document]) -> Iterator[tuple[int, Any]]:
        return chain.from_iterable(divide(predictor, group))

    for choices in constrained_batches(
        _choose(documents, task, model, load),
        _CHARACTERS_IN_A_PART,
        get_len=lambda each: len(each.document.text) + 1,
        strict=False,
    ):
        document, name, notice = choices[0]
        if name is None or len(document.text) < _CHARACTERS_IN_A_PART:
            yield _analyse(choices, load, analyse)
            continue
        if notice:
            yield [notice]
        for part in divide(load(name), [document]):
            yield map(itemgetter(1), part)


class _Choice(NamedTuple):
    """A document without a ``model`` is left out."""

    document: Document
    model: str | None
    notice: Notice | None = None


def _choose(
    documents: Sequence[Document],
    task: str,
    model: str | None,
    load: Callable[[str], TextPredictor],
) -> Iterator[_Choice]:
    has_warned = False
    for document in documents:
        place = f"{document.source}: " * bool(document.source)
        if model and not has_warned and (warning := mismatch(model, load(model), document)):
            has_warned = True
            yield _Choice(document, model, Notice(f"{place}{warning}", is_error=False))
            continue
        try:
            yield _Choice(document, model or choose_model(task, document.language))
        except InputError as error:
            yield _Choice(document, None, Notice(f"{place}{error}", is_error=True))


def _analyse(
    choices: Iterable[_Choice], load: Callable[[str], TextPredictor], analyse: Analyse
) -> Iterator[Any]:
    notices: list[tuple[int, Notice]] = []
    groups: dict[str, list[tuple[int, Document]]] = {}
    for index, (document, name, notice) in enumerate(choices):
        if name:
            groups.setdefault(name, []).append((index, document))
        if notice:
            notices.append((index, notice))

    def records(name: str, group: list[tuple[int, Document]]) -> Iterator[tuple[int, Any]]:
        for at, record in analyse(load(name), [document for _, document in group]):
            yield group[at][0], record

    streams = (records(name, group) for name, group in groups.items())
    return (record for _, record in merge(notices, *streams, key=itemgetter(0)))
