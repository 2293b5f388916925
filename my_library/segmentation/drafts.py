"""A labelled paragraph as a plain list, which is easy to edit and to make a tree of again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from my_library.segmentation.rules import Known, apply_rules
from my_library.segmentation.spans import CLAUSE_KINDS, SPEECH, Paragraph, S, walk
from my_library.segmentation.ud_teacher import NO_TAGS, WordTags
from my_library.text.languages import Language
from my_library.text.marks import touches_previous
from my_library.text.pairing import Surroundings
from my_library.text.tokens import Token, is_punctuation

# A form, and whether a space comes before it.
Spaced = tuple[str, bool]


def to_spaced(tokens: Sequence[Token]) -> list[Spaced]:
    return [(token.form, not touches_previous(tokens, at)) for at, token in enumerate(tokens)]


def to_tokens(forms: Iterable[Spaced]) -> list[Token]:
    """Their offsets only record the spacing, which is all that a model reads from them."""
    tokens, end = [], 0
    for form, has_space in forms:
        start = end + has_space
        tokens.append(Token(form, start, end := start + len(form)))
    return tokens


class Item(NamedTuple):
    """A token. ``clauses`` has the number and the kind of each clause that it lies in."""

    form: str
    has_space: bool = True
    begins_sentence: bool = False
    is_spoken: bool = False
    clauses: tuple[tuple[int, str], ...] = ()
    tags: tuple[int, ...] = NO_TAGS

    @property
    def is_word(self) -> bool:
        return not is_punctuation(self.form)

    def beside(self, form: str, has_space: bool = True) -> "Item":
        """A new token in the same clauses and speech."""
        return Item(form, has_space, False, self.is_spoken, self.clauses)


@dataclass
class Draft:
    items: list[Item]
    language: Language
    surroundings: Surroundings
    random: Random

    @classmethod
    def of(cls, paragraph: Paragraph, tags: WordTags, random: Random) -> "Draft":
        tokens = paragraph.tokens
        starts, spoken = {each.start for each in paragraph.sentences}, set[int]()
        clauses: list[tuple] = [()] * len(tokens)
        for number, (_, start, end, children, kind) in enumerate(walk(paragraph.sentences)):
            starts.update([child.start for child in children if child.label == S][1:])
            if kind == SPEECH:
                spoken.update(range(start, end))
            elif kind in CLAUSE_KINDS:
                clauses[start:end] = [(*each, (number, kind)) for each in clauses[start:end]]
        items = [
            Item(*spaced, at in starts, at in spoken, clauses[at], tags.get(token.start, NO_TAGS))
            for at, (token, spaced) in enumerate(zip(tokens, to_spaced(tokens), strict=True))
        ]
        return cls(items, paragraph.language, paragraph.surroundings, random)

    @property
    def tokens(self) -> list[Token]:
        return to_tokens((item.form, item.has_space) for item in self.items)

    @property
    def starts(self) -> list[int]:
        """Where the sentences after the first begin."""
        return [at for at, item in enumerate(self.items) if at and item.begins_sentence]

    def change(self, at: int, **fields: object) -> None:
        self.items[at] = self.items[at]._replace(**fields)  # type: ignore[arg-type]

    def insert_before(self, at: int, forms: Sequence[Spaced]) -> None:
        """The first of the new tokens takes the place of the old one, at a sentence's start too."""
        old = self.items[at]
        self.change(at, begins_sentence=False, has_space=forms[0][1])
        new = [old.beside(*each) for each in forms]
        new[0] = new[0]._replace(has_space=old.has_space, begins_sentence=old.begins_sentence)
        self.items[at:at] = new

    def insert_after(self, at: int, forms: Sequence[Spaced]) -> None:
        self.items[at + 1 : at + 1] = [self.items[at].beside(*each) for each in forms]

    def remove(self, at: int) -> None:
        """Take a mark out, leaving no gap that would show where it was."""
        old = self.items.pop(at)
        if at < len(self.items):
            new = self.items[at]
            begins = old.begins_sentence or new.begins_sentence
            self.change(at, has_space=old.has_space or new.has_space, begins_sentence=begins)

    def to_paragraph(self) -> tuple[Paragraph, WordTags]:
        tokens = self.tokens
        ranges: dict[tuple[int, str], tuple[int, int]] = {}
        for at, item in enumerate(self.items):
            for clause in item.clauses:
                ranges[clause] = ranges.get(clause, (at,))[0], at + 1
        clauses = {each: kind for (_, kind), each in ranges.items()}
        known = Known(self.starts, clauses, [item.is_spoken for item in self.items])
        paragraph = Paragraph(tokens, [], self.language, self.surroundings)
        tags = {token.start: item.tags for token, item in zip(tokens, self.items, strict=True)}
        return paragraph._replace(sentences=apply_rules(paragraph, known=known)), tags
