"""The ids that ``allennlp parse`` gives raw text, which no other document has.

Sentences count through a document, whose parts may be parsed in several processes. So a sentence is
first written with a mark for its number: a lone surrogate, which no text or name can hold.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from my_library.commands.names import document_id, place_in
from my_library.parsing.analysis import NEW_PARAGRAPH, ParsedSentence
from my_library.parsing.predictor import ParserPredictor
from my_library.text.documents import Document

_FIRST, _NEXT = "\ud800", "\ud801"
Part = Iterator[tuple[int, ParsedSentence]]


def parts_with_ids(
    file: Path, predictor: ParserPredictor, documents: Sequence[Document]
) -> Iterator[Part]:
    """A treebank keeps its own ids."""
    name, path = document_id(file), document_id(file, "/")
    places = [place_in(file, each) for each in documents]

    def with_ids(part: Part) -> Part:
        for index, sentence in part:
            document, place, comments = documents[index], places[index], sentence.skeleton.comments
            if document.sentences is None:
                is_first = comments[0] == NEW_PARAGRAPH and sentence.start < document.blocks[0].end
                prefix = "" if name + place == "-" else f"{name}{place}-"
                sentence.add_id(prefix + (_FIRST if is_first else _NEXT))
                if is_first:
                    comments.insert(0, f"# newdoc id = {path}{place}")
            yield index, sentence

    return map(with_ids, predictor.parts(documents))


def count_sentences(results: Iterable[Any]) -> Iterator[Any]:
    """Put numbers for the marks in a file's sentences, whether they are written out or not."""
    number = 0

    def fill(text: str) -> str:
        nonlocal number
        if _FIRST in text:
            number = 1
            return text.replace(_FIRST, "1")
        number += _NEXT in text
        return text.replace(_NEXT, str(number))

    for result in results:
        if isinstance(result, ParsedSentence):
            result.skeleton.comments[:] = map(fill, result.skeleton.comments)
        yield fill(result) if isinstance(result, str) else result
