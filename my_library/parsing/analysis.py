"""What the parser says about words and sentences."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from my_library.drawable import Drawable
from my_library.text.conllu import Sentence

NEW_PARAGRAPH = "# newpar"


class Analysis(NamedTuple):
    """``head`` counts from 1 within the parsed sequence, and 0 is the root."""

    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    deprel: str


class ParsedWord(NamedTuple):
    """The words of one token ("im" is "in dem") share its ``start`` and ``end``.

    ``relinked`` says that splitting gave the word another head or relation than the whole parse.
    """

    id: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    deprel: str
    start: int
    end: int
    relinked: bool


@dataclass
class ParsedSentence(Drawable):
    """``skeleton`` holds the comments, forms, multiword tokens and MISC around the analysis."""

    text: str
    words: list[ParsedWord]
    skeleton: Sentence
    source: str | None = None

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    def add_id(self, sent_id: str) -> None:
        """For a sentence of raw text, whose last comment is its text."""
        self.skeleton.comments.insert(-1, f"# sent_id = {sent_id}")

    def to_json(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "sent_id": self.skeleton.get_comment("sent_id"),
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "words": [word._asdict() for word in self.words],
        }

    def to_conllu(self) -> str:
        """Enhanced dependencies and their empty nodes belong to the old tree, and are left out."""
        lines, words = list(self.skeleton.comments), iter(self.words)
        for row in self.skeleton.rows:
            if row.id.isdigit():
                at, form, lemma, upos, xpos, feats, head, deprel, _, _, _ = next(words)
                analysis = f"{lemma}\t{upos}\t{xpos}\t{feats}\t{head}\t{deprel}"
                lines.append(f"{at}\t{form}\t{analysis}\t_\t{row.misc}")
            elif "-" in row.id:
                lines.append("\t".join(row))
        return "\n".join([*lines, "\n"])
