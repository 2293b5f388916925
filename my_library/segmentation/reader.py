"""Books, UD treebanks and bracketed trees as instances for a segmenter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy
from allennlp.common import FromParams
from allennlp.data import DatasetReader, Instance
from numpy.typing import NDArray

from my_library.nn.fields import RecordField
from my_library.nn.reader import TextReader
from my_library.segmentation.brackets import BracketedDocument, to_paragraph
from my_library.segmentation.clause_rules import ClauseRules, rules_for
from my_library.segmentation.damage import (
    brackets_to_dashes,
    choose_full_stop,
    choose_mark,
    remove_token,
    restyle,
)
from my_library.segmentation.mixing import insert_sentence, mix_pieces
from my_library.segmentation.rules import apply_rules
from my_library.segmentation.spans import Paragraph, shifted
from my_library.segmentation.ud_teacher import (
    TAGS_PER_WORD,
    WordTags,
    group_sentences,
    read_paragraph,
)
from my_library.text import version_1
from my_library.text.corpora import book_suffixes, data_entries, read_trees, resolve
from my_library.text.documents import Document
from my_library.text.files import read_data
from my_library.text.languages import Language
from my_library.text.marks import touches_previous
from my_library.text.readers import File, read_bytes
from my_library.text.tokens import Token, is_punctuation


@dataclass
class SegmentData(FromParams):
    """One entry of a data path. ``repeat`` gives it more weight in training.

    ``mixed_copies`` adds copies with the stretches between commas mixed up, for the rules to label.
    """

    path: str
    repeat: int = 1
    mixed_copies: int = 0


@DatasetReader.register("segments")
class SegmentReader(TextReader):
    """Reads one paragraph an instance. A file's format says where its trees come from.

    A book is labelled by the rule system with ``clause_rules``, CoNLL-U by its dependency trees,
    and bracketed trees are taken as they are. A ``#PART`` applies to each file.

    The other options are for training. ``piece_size`` regroups each paragraph's sentences into
    pieces of about that many tokens, and leaves out a sentence of over four times that length.
    ``restyle_rate`` is the share of pieces that get another quotation style, ``lost_stop_rate``
    the share that lose a full stop, and ``damage_rate`` the share that also appear with one quote
    or bracket removed. ``insertion_rate`` is the share that also appear with one sentence put into
    another between dashes. With ``add_dashes``, a piece with brackets also appears with dashes.
    """

    def __init__(
        self,
        clause_rules: ClauseRules | None = None,
        language: Language | None = None,
        piece_size: int | None = None,
        restyle_rate: float = 0.0,
        damage_rate: float = 0.0,
        lost_stop_rate: float = 0.0,
        insertion_rate: float = 0.0,
        add_dashes: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            language or version_1.language(clause_rules.code if clause_rules else None), **kwargs
        )
        self.clause_rules = clause_rules or rules_for(self.language.code)
        self.piece_size = piece_size
        self.restyle_rate = restyle_rate
        self.damage_rate = damage_rate
        self.lost_stop_rate = lost_stop_rate
        self.insertion_rate = insertion_rate
        self.add_dashes = add_dashes

    def _read(self, file_path: Any) -> Iterator[Instance]:
        random = Random(0)
        for entry in data_entries(file_path, SegmentData):
            source = resolve(entry.path, book_suffixes())
            for file in source.files:
                labelled = source.select(self._read_file(file))
                originals = [paragraph.tokens for _, paragraph, _ in labelled]
                for tokens in mix_pieces(originals, entry.mixed_copies, random):
                    labelled.append(("", self._label(tokens), {}))
                for text, whole, tags in labelled * entry.repeat:
                    for piece in _cut(whole, self.piece_size) if self.piece_size else [whole]:
                        for paragraph, word_tags in self._vary(piece, tags, random):
                            instance = self.text_to_instance(text, paragraph)
                            instance.add_field("word_tags", RecordField(word_tags))
                            yield instance

    def _read_file(self, path: Path) -> list[tuple[str, Paragraph, WordTags]]:
        file = File(str(path), read_data(path))
        if (sentences := read_trees(file)) is not None:
            return [read_paragraph(group, self.language) for group in group_sentences(sentences)]
        documents = read_bytes(file.data, file.name)
        return [(*each, {}) for document in documents for each in self._paragraphs(document)]

    def _paragraphs(self, document: Document) -> list[tuple[str, Paragraph]]:
        if isinstance(document, BracketedDocument):
            return [to_paragraph(tree, self.language) for tree in document.trees]
        text = document.running_text
        blocks = (self.language.tokenize(text, b.start, b.end) for b in document.blocks)
        return [(text, self._label(tokens)) for tokens in blocks if tokens]

    def _label(self, tokens: list[Token]) -> Paragraph:
        return Paragraph(
            tokens, apply_rules(tokens, self.language, self.clause_rules), self.language
        )

    def _vary(
        self, piece: Paragraph, tags: WordTags, random: Random
    ) -> Iterator[tuple[Paragraph, NDArray]]:
        word_tags = _look_up(piece, tags)
        if random.random() < self.restyle_rate:
            piece = restyle(piece, random)
        if random.random() < self.lost_stop_rate and (stop := choose_full_stop(piece, random)):
            piece = remove_token(piece, stop)
        yield piece, word_tags
        if self.add_dashes and any(token.form == "(" for token in piece.tokens):
            yield brackets_to_dashes(piece, random), word_tags
        if random.random() < self.damage_rate and (mark := choose_mark(piece, random)) is not None:
            yield remove_token(piece, mark), word_tags
        if random.random() < self.insertion_rate and (longer := insert_sentence(piece, random)):
            yield longer, _look_up(longer, {})

    def text_to_instance(self, text: str, paragraph: Paragraph) -> Instance:  # type: ignore[override]
        """``paragraph`` has offsets into ``text``. Its sentences, if it has any, are gold."""
        words = self.words_field(_with_spacing(paragraph.tokens))
        return Instance(
            {"words": words, "paragraph": RecordField(paragraph), "text": RecordField(text)}
        )


def _look_up(paragraph: Paragraph, tags: WordTags) -> NDArray:
    """(num_words, TAGS_PER_WORD), without the punctuation. A word that has no tags gets -1."""
    words = (token for token in paragraph.tokens if not is_punctuation(token.form))
    found = [tags.get(word.start, (-1,) * TAGS_PER_WORD) for word in words]
    return numpy.array(found, int).reshape(-1, TAGS_PER_WORD)


def _with_spacing(tokens: Sequence[Token]) -> list[str]:
    """The forms, each mark with the spaces around it, which tell if a quote opens."""
    words = [token.form for token in tokens]
    for at, form in enumerate(words):
        if is_punctuation(form):
            before, after = touches_previous(tokens, at), touches_previous(tokens, at + 1)
            words[at] = " " * (not before) + form + " " * (not after)
    return words


def _cut(paragraph: Paragraph, size: int) -> Iterator[Paragraph]:
    groups: list[list] = [[]]
    for sentence in paragraph.sentences:
        if groups[-1] and sentence.end - groups[-1][0].start > size:
            groups.append([])
        groups[-1].append(sentence)
    for group in groups:
        start, end = group[0].start, group[-1].end
        if end - start <= 4 * size:
            yield Paragraph(
                paragraph.tokens[start:end], shifted(group, -1, -start), paragraph.language
            )
