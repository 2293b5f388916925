"""Read and write CoNLL-U without losing anything."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import parse_dict_value, parse_id_value

from my_library.errors import InputError
from my_library.text.files import read_text, split_lines


class Row(NamedTuple):
    """A word, multiword token or empty node. Columns stay strings, so they write back unchanged."""

    id: str
    form: str
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = "_"
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"

    def get_misc(self, key: str) -> str | None:
        return (parse_dict_value(self.misc) or {}).get(key) if key in self.misc else None


@dataclass
class Sentence:
    """``comments`` are whole lines, with their ``#``."""

    comments: list[str]
    rows: list[Row]

    @property
    def words(self) -> list[Row]:
        return [row for row in self.rows if row.id.isdigit()]

    def get_comment(self, key: str) -> str | None:
        """The value of ``# key = value``, which is empty for a bare ``# key``."""
        for comment in self.comments:
            name, _, value = comment[1:].partition("=")
            if name.strip() == key:
                return value.strip()
        return None

    def surface(self) -> tuple[str, list[tuple[int, int]]]:
        """The running text, and each word's span in it. Words of one token share its span."""
        text = ""
        spans: list[tuple[int, int]] = []
        for row in self.rows:
            first, _, last = row.id.partition("-")
            if first.isdigit() and int(first) > len(spans):
                spans += [(len(text), len(text) + len(row.form))] * (
                    int(last or first) - len(spans)
                )
                text += row.form if row.get_misc("SpaceAfter") == "No" else row.form + " "
        return text.rstrip(), spans

    def to_conllu(self) -> str:
        return "\n".join([*self.comments, *("\t".join(row) for row in self.rows), "\n"])


def read_conllu(path: str | Path, check_trees: bool = False) -> Iterator[Sentence]:
    """Stream the sentences of a file. With ``check_trees``, any heads must form one whole tree."""
    return parse_conllu(read_text(path), path, check_trees)


def parse_conllu(text: str, path: str | Path, check_trees: bool = False) -> Iterator[Sentence]:
    """As ``read_conllu``, for the text of a file."""
    sentence = Sentence([], [])
    num_words = 0
    for number, line in enumerate([*split_lines(text), ""], start=1):
        try:
            if line.startswith("#"):
                sentence.comments.append(line)
            elif line.strip():
                sentence.rows.append(_read_row(line, num_words))
                num_words += sentence.rows[-1].id.isdigit()
            elif sentence.rows:
                _check_sentence(sentence, num_words, check_trees)
                yield sentence
                sentence, num_words = Sentence([], []), 0
        except (ParseException, InputError) as error:
            raise InputError(f"{path}:{number - (not line.strip())}: {error}") from None
    if sentence.comments:
        raise InputError(f"{path}: ends with comments that belong to no sentence")


def _read_row(line: str, num_words: int) -> Row:
    columns = line.rstrip(" ").split("\t")
    if len(columns) != len(Row._fields):
        raise InputError(f"expected 10 tab-separated columns, found {len(columns)}")
    row = Row(*columns)
    if not row.form.strip():
        raise InputError("FORM is empty")
    if row.id != str(num_words + 1):
        match parse_id_value(row.id):
            case (first, "-", last) if num_words + 1 == first < last:
                pass
            case (first, ".", _) if first == num_words:
                pass
            case _:
                raise InputError(f"expected the ID {num_words + 1}, found {row.id!r}")
    return row


def _check_sentence(sentence: Sentence, num_words: int, check_tree: bool) -> None:
    if not num_words:
        raise InputError("the sentence that ends here has no word")
    for row in sentence.rows:
        if "-" in row.id and int(row.id.partition("-")[2]) > num_words:
            raise InputError(f"the range {row.id} runs past the sentence that ends here")
    if not check_tree or all(word.head == "_" for word in sentence.words):
        return
    children: dict[str, list[str]] = {}
    for word in sentence.words:
        children.setdefault(word.head, []).append(word.id)
    reached = children.get("0", [])[:1]
    for word_id in reached:
        reached += children.get(word_id, [])
    if len(reached) < num_words:
        stray = next(word for word in sentence.words if word.id not in reached)
        raise InputError(
            f"the sentence that ends here is not one tree: word {stray.id} has the HEAD "
            f"{stray.head!r} (a missing head, a second root or a cycle)"
        )
