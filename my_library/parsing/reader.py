"""Treebanks as instances for the tagger and parser."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from allennlp.common import FromParams
from allennlp.data import DatasetReader, Field, Instance
from allennlp.data.fields import SequenceLabelField, TensorField
from allennlp.data.vocabulary import DEFAULT_PADDING_TOKEN

from my_library.errors import InputError
from my_library.nn.fields import RecordField, WordsField
from my_library.nn.reader import TextReader
from my_library.parsing.contractions import learn_contractions
from my_library.parsing.lemmas import find_rule
from my_library.text import version_1
from my_library.text.conllu import Sentence
from my_library.text.corpora import data_entries, read_trees, resolve
from my_library.text.files import read_data
from my_library.text.languages import Language
from my_library.text.marks import DASHES, DOUBLE_QUOTES
from my_library.text.readers import File

TAGS = ("lemma", "upos", "xpos", "feats")

_PLAIN_FORMS = dict.fromkeys(DOUBLE_QUOTES, '"') | dict.fromkeys(DASHES - {"-"}, "–")


@dataclass
class TreebankData(FromParams):
    """One entry of a data path.

    ``ignore`` names columns that the treebank lacks or fills in another way. ``style`` tells the
    model whose conventions the trees follow; predictions follow style 0. ``repeat`` gives the
    treebank more weight in training. ``documents`` is a file that lists which files of a folder to
    read, without their ending.
    """

    path: str
    ignore: list[str] | None = None
    style: int = 0
    repeat: int = 1
    documents: str | None = None

    def __post_init__(self) -> None:
        if unknown := set(self.ignore or ()) - set(TAGS):
            raise InputError(f"cannot ignore {sorted(unknown)}: expected some of {TAGS}")


class ColumnField(SequenceLabelField):
    """Its namespace has padding, for words that lack a label, and an unknown label, on purpose."""

    def _maybe_warn_for_namespace(self, label_namespace: str) -> None:
        pass


class EntriesField(RecordField):
    """Adds its record, which lists the entries of some namespaces, to the vocabulary."""

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for namespace, entries in self.record.items():
            for entry in entries:
                counter[namespace][entry] += 1


def read_treebank(data: TreebankData) -> list[Sentence]:
    source = resolve(data.path, [".conllu"], data.documents)
    sentences: list[Sentence] = []
    for file in source.files:
        if (trees := read_trees(File(str(file), read_data(file)))) is None:
            raise InputError(f"{file}: a parser learns from CoNLL-U, and this is another format")
        sentences += trees
    return source.select(sentences)


@DatasetReader.register("treebank")
class TreebankReader(TextReader):
    """Reads CoNLL-U. A data path is one path or a list of paths and ``TreebankData`` objects.

    ``split_hyphens`` says that the treebank makes three words of "US-Senat", so raw text is split
    in the same way.
    """

    def __init__(
        self, split_hyphens: bool = False, language: Language | None = None, **kwargs: Any
    ) -> None:
        super().__init__(language or version_1.language(None), **kwargs)
        self.split_hyphens = split_hyphens

    def _read(self, file_path: Any) -> Iterator[Instance]:
        treebanks = [(each, read_treebank(each)) for each in data_entries(file_path, TreebankData)]
        # Raw text is cut into words in the style that predictions follow.
        entries = learn_contractions(s for data, own in treebanks if not data.style for s in own)
        for data, sentences in treebanks:
            for sentence in sentences * data.repeat:
                instance = self.sentence_to_instance(sentence, data.ignore or (), data.style)
                instance.add_field("contractions", EntriesField(entries))
                entries = {}
                yield instance

    def text_to_instance(self, forms: Sequence[str], style: int = 0) -> Instance:  # type: ignore[override]
        words = self.words_field(list(map(_PLAIN_FORMS.get, forms, forms)))
        fields: dict[str, Field] = {"words": words, "forms": WordsField(forms)}
        return Instance(fields | {"style": RecordField(style)})

    def sentence_to_instance(
        self, sentence: Sentence, ignore: Collection[str] = (), style: int = 0
    ) -> Instance:
        """An instance with gold labels, unless the sentence has no tree."""
        rows = sentence.words
        instance = self.text_to_instance([row.form for row in rows], style)
        instance.add_field("sentence", RecordField(sentence))
        if rows[0].head == "_":
            return instance
        labels = {column: [getattr(row, column) for row in rows] for column in (*TAGS, "deprel")}
        labels["lemma"] = [
            DEFAULT_PADDING_TOKEN if row.lemma == "_" else find_rule(row.form, row.lemma)
            for row in rows
        ]
        labels |= {column: [DEFAULT_PADDING_TOKEN] * len(rows) for column in ignore}
        for column, values in labels.items():
            instance.add_field(column, ColumnField(values, WordsField(values), column))
        instance.add_field("heads", TensorField(torch.tensor([int(row.head) for row in rows])))
        return instance
