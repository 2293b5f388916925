"""Fields that carry words and records to a model as they are."""

from collections import UserList
from collections.abc import Sequence
from typing import Any, cast

from allennlp.data import Instance, Token, TokenIndexer
from allennlp.data.fields import Field, SequenceField, TextField

Words = Sequence[str]


def to_text_field(words: Words, token_indexers: dict[str, TokenIndexer]) -> TextField:
    return TextField(list(map(Token, words)), token_indexers)


class WordsField(SequenceField):
    """Words as they are. The model's encoder indexes them, so a reader fits any encoder."""

    __slots__ = ["token_indexers", "words"]

    def __init__(self, words: Words, token_indexers: dict[str, TokenIndexer] | None = None) -> None:
        self.words, self.token_indexers = words, token_indexers

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        if self.token_indexers:
            to_text_field(self.words, self.token_indexers).count_vocab_items(counter)

    def __len__(self) -> int:
        return len(self.words)

    def sequence_length(self) -> int:
        return len(self.words)

    def get_padding_lengths(self) -> dict[str, int]:
        return {}

    def as_tensor(self, padding_lengths: dict[str, int]) -> Words:
        return self.words

    def batch_tensors(self, tensor_list: list[Words]) -> list[Words]:
        return tensor_list

    def empty_field(self) -> "WordsField":
        return WordsField([])

    def human_readable_repr(self) -> Any:
        return self.words


class RecordBatch(UserList):
    """A batch of records. Unlike a list, AllenNLP does not search it for tensors at every step."""

    def to_json(self) -> list[Any]:
        return [None] * len(self)


class RecordField(Field):
    """Any record, such as a gold tree, which reaches the model as it is."""

    __slots__ = ["record"]

    def __init__(self, record: Any) -> None:
        self.record = record

    def __len__(self) -> int:
        return 1

    def get_padding_lengths(self) -> dict[str, int]:
        return {}

    def as_tensor(self, padding_lengths: dict[str, int]) -> Any:
        return self.record

    def batch_tensors(self, tensor_list: list[Any]) -> RecordBatch:
        return RecordBatch(tensor_list)

    def human_readable_repr(self) -> Any:
        return self.record


def get_record(instance: Instance, name: str) -> Any:
    return cast(RecordField, instance[name]).record
