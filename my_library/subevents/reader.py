"""Event corpora as instances, one document each."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import torch
from allennlp.common import FromParams
from allennlp.data import DatasetReader, Instance
from torch import Tensor

from my_library.errors import InputError
from my_library.nn.fields import RecordField
from my_library.nn.predictor import TextPredictor, load_predictor
from my_library.nn.reader import TextReader
from my_library.subevents.documents import RELATIONS, Event, EventDocument, close
from my_library.subevents.eventseg import label_boundaries, reduce_links, same_segment
from my_library.subevents.formats import ANNOTATED_SUFFIXES, malformed_at
from my_library.subevents.labelled import LabelledDocument
from my_library.subevents.layout import Layout, lay_out
from my_library.subevents.records import with_events
from my_library.text import version_1
from my_library.text.corpora import data_entries, resolve
from my_library.text.files import read_text
from my_library.text.languages import Language
from my_library.text.readers import read

_IGNORABLE = ("triggers", "lengths", "types", "subevents", "links")


class Gold(NamedTuple):
    """The two tensors are (num_events, num_events). ``boundaries`` are sentence indices.

    ``taught`` (num_events, num_events, 4) has probabilities to learn in place of ``relations``.
    """

    relations: Tensor
    same_segment: Tensor
    boundaries: list[int]
    style: int = 0
    ignored: frozenset[str] = frozenset()
    taught: Tensor | None = None

    def of_events(self, run: slice) -> "Gold":
        return self._replace(
            relations=self.relations[run, run],
            same_segment=self.same_segment[run, run],
            taught=None if self.taught is None else self.taught[run, run],
        )


class Example(NamedTuple):
    document: EventDocument
    layout: Layout
    gold: Gold | None = None

    @property
    def words(self) -> list[str]:
        """An encoder needs a word, even for an empty document."""
        return [token.form for token in self.layout.tokens] or ["."]

    def for_training(self) -> tuple[list[Event], Gold]:
        if self.document.events is None or self.gold is None:
            raise InputError(f"{self.document.source}: a training document needs annotated events")
        return self.document.events, self.gold


@dataclass
class EventData(FromParams):
    """One entry of a data path. docs/training.md explains the options."""

    path: str
    segments: str | None = None
    repeat: int = 1
    style: int = 0
    ignore: list[str] | None = None
    teacher: str | None = None
    teacher_share: float = 0.5

    def __post_init__(self) -> None:
        if unknown := set(self.ignore or []) - set(_IGNORABLE):
            raise InputError(f"expected {', '.join(_IGNORABLE)} under ignore, found {min(unknown)}")


def read_examples(data_path: Any, language: Language) -> Iterator[Example]:
    """A ``#PART`` is a share of all the documents, in the order of their file names."""
    load_teacher = cache(_load_teacher)
    for corpus in data_entries(data_path, EventData):
        source = resolve(corpus.path, ANNOTATED_SUFFIXES)
        reference = None
        if corpus.segments:
            with malformed_at(corpus.segments):
                reference = json.loads(read_text(resolve(corpus.segments, [".json"]).files[0]))
        documents = [with_events(each) for file in source.files for each in read(file)]
        for document in source.select([each for each in documents if each.blocks or each.events]):
            with malformed_at(corpus.segments or document.source):
                example = _label(
                    document, language, reference and reference[Path(document.name or "").stem]
                )
            if gold := example.gold:
                ignored = gold.ignored | set(corpus.ignore or [])
                gold = gold._replace(style=corpus.style, ignored=ignored)
                if corpus.teacher:
                    gold = _teach(gold, load_teacher(corpus.teacher)(example), corpus.teacher_share)
                example = example._replace(gold=gold)
            yield from [example] * corpus.repeat


def _load_teacher(archive: str) -> Callable[[Example], Tensor]:
    """Gives (num_events, num_events, 4), the teacher's probabilities for an example's events."""
    model: Any = load_predictor(archive, TextPredictor)._model
    if not hasattr(model, "analyse"):
        raise InputError(f"{archive} cannot teach: it is no model that relates events")

    @torch.no_grad()
    def teach(example: Example) -> Tensor:
        (scores,) = model.analyse(example.words, example, [example.document.events])
        return torch.tensor(scores.relations)

    return teach


def _teach(gold: Gold, probabilities: Tensor, share: float) -> Gold:
    labels = torch.nn.functional.one_hot(gold.relations, len(RELATIONS)).to(probabilities)
    return gold._replace(taught=labels.lerp(probabilities, share))


def _label(
    document: EventDocument, language: Language, reference: dict[str, list] | None
) -> Example:
    layout = lay_out(document, language)
    if document.events is None:
        return Example(document, layout)
    relations = close(len(document.events), document.subevent_links, document.coref_links)
    if reference:
        layout = layout._replace(sentences=[(a, b) for a, b in reference["sentence_spans"]])
        boundaries = sorted(set(reference["boundaries"]) - {-1, len(layout.sentences) - 1})
        z = numpy.equal.outer(reference["event_segments"], reference["event_segments"])
    else:
        sentence_of = [layout.sentence_of(event) for event in document.events]
        boundaries = label_boundaries(reduce_links(relations), sentence_of, len(layout.sentences))
        z = same_segment(boundaries, sentence_of)
    gold = Gold(torch.tensor(relations), torch.tensor(z), boundaries)
    if isinstance(document, LabelledDocument) and not document.has_subevents:
        gold = gold._replace(ignored=frozenset(["subevents"]))
    return Example(document, layout, gold)


@DatasetReader.register("events")
class EventReader(TextReader):
    """Reads HiEve and IC XML, tsvx, MAVEN-ERE and our JSON lines, and closes their links."""

    def __init__(self, language: Language | None = None, **kwargs: Any) -> None:
        super().__init__(language or version_1.language("en"), **kwargs)

    def _read(self, file_path: Any) -> Iterator[Instance]:
        return map(self.text_to_instance, read_examples(file_path, self.language))

    def text_to_instance(self, example: Example) -> Instance:  # type: ignore[override]
        return Instance({"words": self.words_field(example.words), "example": RecordField(example)})
