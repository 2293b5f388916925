"""What is counted in a sentence, apart for narration and for speech."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any

from my_library.segmentation.nodes import Node
from my_library.segmentation.spans import CLAUSE_KINDS, SEG, SPEECH, Paragraph, S, Span, depth
from my_library.text.tokens import is_punctuation

VOICES = ("narration", SPEECH)
_OF_A_VOICE = ("words", "sentences", "depths", *CLAUSE_KINDS)
# The first three are those of top-level sentences, with any speech in them.
COLUMNS = (
    *("sentences", "segments", "depths"),
    *(f"{voice}_{name}" for voice in VOICES for name in _OF_A_VOICE),
)
_SENTENCES, _SEGMENTS, _DEPTHS = range(3)
_NARRATION, _SPEECH = (
    {name: COLUMNS.index(f"{voice}_{name}") for name in _OF_A_VOICE} for voice in VOICES
)


def count_paragraph(paragraph: Paragraph) -> list[int]:
    """A number for each of the ``COLUMNS``."""
    before = [0, *accumulate(not is_punctuation(token.form) for token in paragraph.tokens)]

    def own_words(span: Span) -> int:
        inner = sum(before[each.end] - before[each.start] for each in span.children)
        return before[span.end] - before[span.start] - inner

    return _count(paragraph.sentences, own_words, depth)


def count_trees(trees: Iterable[Node]) -> list[int]:
    """As ``count_paragraph``, for the top-level sentences that users get."""
    return _count(
        trees, lambda node: [each.label for each in node.children].count("W"), lambda top: top.depth
    )


def _count(
    sentences: Iterable[Any], own_words: Callable[[Any], int], depth_of: Callable[[Any], int]
) -> list[int]:
    """Each sentence of a speech is one of its own, so its clauses deepen no sentence around it."""
    row = [0] * len(COLUMNS)

    def visit(node: Any, voice: dict[str, int], is_sentence: bool) -> tuple[int, int]:
        """The words and the clause depth that a node adds to its sentence."""
        if node.kind == SPEECH:
            voice = _SPEECH
        words, deepest = own_words(node), 0
        row[voice["words"]] += words
        row[_SEGMENTS] += node.label == SEG
        for child in node.children:
            if child.label in (S, SEG):
                more, below = visit(child, voice, node.kind == SPEECH and child.label == S)
                words, deepest = words + more, max(deepest, below)
        if node.kind in CLAUSE_KINDS:
            row[voice[node.kind]] += 1
            deepest += 1
        if is_sentence and words:
            row[voice["sentences"]] += 1
            row[voice["depths"]] += deepest
        return (0, 0) if is_sentence or node.kind == SPEECH else (words, deepest)

    for sentence in sentences:
        earlier = row[_NARRATION["words"]] + row[_SPEECH["words"]]
        visit(sentence, _NARRATION, True)
        row[_SENTENCES] += row[_NARRATION["words"]] + row[_SPEECH["words"]] > earlier
        row[_DEPTHS] += depth_of(sentence)
    return row
