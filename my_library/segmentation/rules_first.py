"""The speed of the rules, with a learned segmenter for the sentences that they may have merged."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from allennlp.data import Vocabulary

from my_library.nn.words import Words
from my_library.segmentation.predictor import Segmented, SegmenterPredictor
from my_library.segmentation.segmenter import RuleSegmenter
from my_library.segmentation.spans import Paragraph, S, Span, shifted, walk
from my_library.text.long_quotes import surroundings_of_parts
from my_library.text.marks import DASHES, QUOTES

_OPENING = QUOTES | DASHES


class RulesFirst(RuleSegmenter):
    """``get_learned`` is called only once a sentence is in doubt."""

    def __init__(self, get_learned: Callable[[], SegmenterPredictor], **kwargs: Any) -> None:
        super().__init__(Vocabulary(), **kwargs)
        self.get_learned = get_learned

    def segment(self, words: Sequence[Words], paragraphs: Sequence[Paragraph]) -> list[list[Span]]:
        trees = super().segment(words, paragraphs)
        doubtful = [
            each
            for row in range(len(trees))
            for each in _doubtful(row, paragraphs[row], trees[row])
        ]
        # From the back, so that a sentence that becomes several moves no other.
        for found in reversed(list(self.get_learned().segment(doubtful)) if doubtful else []):
            sentences, at = trees[found.text_index], found.number
            sentences[at : at + 1] = shifted(found.sentences, -1, sentences[at].start)
        return trees


def _doubtful(row: int, paragraph: Paragraph, sentences: list[Span]) -> Iterator[Segmented]:
    """Those that may be several, and a first one that may be dialogue after a dash."""
    tokens, _, language, whole = paragraph
    parts = {
        at: range(span.start, span.end)
        for at, span in enumerate(sentences)
        if _may_be_several(paragraph, span) or at == 0 and tokens[0].form in DASHES
    }
    linked = surroundings_of_parts(tokens, language, whole, parts.values())
    for (at, part), around in zip(parts.items(), linked, strict=False):
        yield Segmented(
            row, at, "", tokens[part.start : part.stop], [], language, surroundings=around
        )


def _may_be_several(paragraph: Paragraph, sentence: Span) -> bool:
    """Whether the rules went on after a final mark, or past a word such as "Der" or "The"."""
    tokens, language = paragraph.tokens, paragraph.language
    cuts = {span.start for span in walk([sentence]) if span.label == S}
    forms = [token.form for token in tokens[sentence.start : sentence.end]]
    return any(
        at not in cuts and before not in _OPENING and form[0].isalnum()
        for at, (before, form) in enumerate(pairwise(forms), sentence.start + 1)
        if form in language.sentence_starts or language.is_terminal(before)
    )
