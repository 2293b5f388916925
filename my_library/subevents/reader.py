"""Event corpora as instances, one document each."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import torch
from allennlp.common import FromParams
from allennlp.data import DatasetReader, Instance
from torch import Tensor

from my_library.errors import InputError
from my_library.nn.fields import RecordField
from my_library.nn.reader import TextReader
from my_library.subevents.documents import Event, EventDocument, close
from my_library.subevents.eventseg import label_boundaries, same_segment
from my_library.subevents.formats import ANNOTATED_SUFFIXES, malformed_at
from my_library.subevents.layout import Layout, lay_out
from my_library.subevents.records import with_events
from my_library.text import version_1
from my_library.text.corpora import data_entries, resolve
from my_library.text.files import read_text
from my_library.text.languages import Language
from my_library.text.readers import read


class Gold(NamedTuple):
    """The two tensors are (num_events, num_events). ``boundaries`` are sentence indices."""

    relations: Tensor
    same_segment: Tensor
    boundaries: list[int]


class Example(NamedTuple):
    document: EventDocument
    layout: Layout
    gold: Gold | None = None

    def for_training(self) -> tuple[list[Event], Gold]:
        if self.document.events is None or self.gold is None:
            raise InputError(f"{self.document.source}: a training document needs annotated events")
        return self.document.events, self.gold


@dataclass
class EventData(FromParams):
    """One entry of a data path. ``segments`` is a JSON file of EventSeg labels to use for it."""

    path: str
    segments: str | None = None


def read_examples(data_path: Any, language: Language) -> Iterator[Example]:
    """A ``#PART`` is a share of all the documents, in the order of their file names."""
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
            yield example


def _label(
    document: EventDocument, language: Language, reference: dict[str, list] | None
) -> Example:
    layout = lay_out(document, language)
    if document.events is None:
        return Example(document, layout)
    if reference:
        layout = layout._replace(sentences=[(a, b) for a, b in reference["sentence_spans"]])
        boundaries = sorted(set(reference["boundaries"]) - {-1, len(layout.sentences) - 1})
        z = numpy.equal.outer(reference["event_segments"], reference["event_segments"])
    else:
        sentence_of = [layout.sentence_of(event) for event in document.events]
        boundaries = label_boundaries(document.subevent_links, sentence_of, len(layout.sentences))
        z = same_segment(boundaries, sentence_of)
    relations = close(len(document.events), document.subevent_links, document.coref_links)
    return Example(document, layout, Gold(torch.tensor(relations), torch.tensor(z), boundaries))


@DatasetReader.register("events")
class EventReader(TextReader):
    """Reads HiEve and IC XML, tsvx, MAVEN-ERE and our JSON lines, and closes their links."""

    def __init__(self, language: Language | None = None, **kwargs: Any) -> None:
        super().__init__(language or version_1.language("en"), **kwargs)

    def _read(self, file_path: Any) -> Iterator[Instance]:
        return map(self.text_to_instance, read_examples(file_path, self.language))

    def text_to_instance(self, example: Example) -> Instance:  # type: ignore[override]
        # An encoder needs a word, even for an empty document.
        words = [token.form for token in example.layout.tokens] or ["."]
        return Instance({"words": self.words_field(words), "example": RecordField(example)})
