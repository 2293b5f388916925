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
from my_library.parsing.lemmas import find_rule
from my_library.text.conllu import Sentence, read_conllu
from my_library.text.corpora import data_entries, resolve
from my_library.text.marks import DASHES, DOUBLE_QUOTES

TAGS = ("lemma", "upos", "xpos", "feats")
CONTRACTIONS = "contractions"

_PLAIN_FORMS = dict.fromkeys(DOUBLE_QUOTES, '"') | dict.fromkeys(DASHES - {"-"}, "–")


@dataclass
class Treebank(FromParams):
    """One entry of a data path.

    ``ignore`` names columns that the treebank lacks or fills in another way. ``style`` tells the
    model whose conventions the trees follow; predictions follow style 0. ``repeat`` gives the
    treebank more weight in training.
    """

    path: str
    ignore: list[str] | None = None
    style: int = 0
    repeat: int = 1


class ColumnField(SequenceLabelField):
    """Its namespace has padding, for words that lack a label, and an unknown label, on purpose."""

    def _maybe_warn_for_namespace(self, label_namespace: str) -> None:
        pass


class SentenceField(RecordField):
    """Carries the gold sentence, and adds its multiword tokens to the vocabulary."""

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        words = self.record.words
        for row in self.record.rows:
            if "-" in row.id:
                first, last = map(int, row.id.split("-"))
                forms = [row.form, *(word.form for word in words[first - 1 : last])]
                counter[CONTRACTIONS]["\t".join(forms).lower()] += 1


@DatasetReader.register("treebank")
class TreebankReader(DatasetReader):
    """Reads CoNLL-U. A data path is one path or a list of paths and ``Treebank`` objects.

    ``split_hyphens`` says that the treebank makes three words of "US-Senat", so raw text is split
    in the same way.
    """

    def __init__(self, split_hyphens: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.split_hyphens = split_hyphens

    def _read(self, file_path: Any) -> Iterator[Instance]:
        for treebank in data_entries(file_path, Treebank):
            if unknown := set(treebank.ignore or ()) - set(TAGS):
                raise InputError(f"cannot ignore {sorted(unknown)}: expected some of {TAGS}")
            source = resolve(treebank.path, [".conllu"])
            sentences = [
                each for file in source.files for each in read_conllu(file, check_trees=True)
            ]
            for sentence in source.select(sentences) * treebank.repeat:
                yield self.sentence_to_instance(sentence, treebank.ignore or (), treebank.style)

    def text_to_instance(self, forms: Sequence[str], style: int = 0) -> Instance:  # type: ignore[override]
        words = WordsField(list(map(_PLAIN_FORMS.get, forms, forms)))
        fields: dict[str, Field] = {"words": words, "forms": WordsField(forms)}
        return Instance(fields | {"style": RecordField(style)})

    def sentence_to_instance(
        self, sentence: Sentence, ignore: Collection[str] = (), style: int = 0
    ) -> Instance:
        """An instance with gold labels, unless the sentence has no tree."""
        rows = sentence.words
        instance = self.text_to_instance([row.form for row in rows], style)
        instance.add_field("sentence", SentenceField(sentence))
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
