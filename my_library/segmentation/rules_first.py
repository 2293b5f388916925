"""The speed of the rules, with a learned segmenter for the sentences that they may have merged."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from allennlp.data import Vocabulary

from my_library.nn.words import Words
from my_library.segmentation.predictor import Segmented, SegmenterPredictor
from my_library.segmentation.segmenter import RuleSegmenter
from my_library.segmentation.spans import Paragraph, S, Span, shifted, walk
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
            Segmented(row, at, "", paragraph.tokens[span.start : span.end], [], paragraph.language)
            for row, paragraph in enumerate(paragraphs)
            for at, span in enumerate(trees[row])
            if _may_be_several(paragraph, span)
        ]
        # From the back, so that a sentence that becomes several moves no other.
        for found in reversed(list(self.get_learned().segment(doubtful)) if doubtful else []):
            sentences, at = trees[found.text_index], found.number
            sentences[at : at + 1] = shifted(found.sentences, -1, sentences[at].start)
        return trees


def _may_be_several(paragraph: Paragraph, sentence: Span) -> bool:
    """Whether the rules went on after a final mark, or past a word such as "Der" or "The"."""
    tokens, _, language = paragraph
    cuts = {span.start for span in walk([sentence]) if span.label == S}
    forms = [token.form for token in tokens[sentence.start : sentence.end]]
    return any(
        at not in cuts and before not in _OPENING and form[0].isalnum()
        for at, (before, form) in enumerate(pairwise(forms), sentence.start + 1)
        if form in language.sentence_starts or language.is_terminal(before)
    )
