"""The base of all segmenter models, and the rule system as one of them."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from numpy.typing import NDArray
from torch import Tensor

from my_library.nn.model import ScoredModel
from my_library.nn.words import Words
from my_library.segmentation.clause_rules import ClauseRules, rules_for
from my_library.segmentation.kinds import with_kinds
from my_library.segmentation.metrics import add_scores
from my_library.segmentation.rules import apply_rules
from my_library.segmentation.search import Scorer, action_loss, best_actions
from my_library.segmentation.spans import Paragraph, Span
from my_library.segmentation.transitions import Units, from_actions, to_actions
from my_library.text.languages import Language
from my_library.text.pairing import pair_marks
from my_library.text.tokens import Token


class Segmenter(ScoredModel):
    """Maps the tokens of a paragraph to its sentences."""

    default_predictor = "segmenter"
    detailed_scores = ("f1", "clause_f1", "speech_f1")

    def compute_loss(
        self, words: Sequence[Words], gold: Sequence[Paragraph], word_tags: Sequence[NDArray]
    ) -> Tensor:
        """``word_tags`` has hashed UD tags, or -1, for each token that is not punctuation."""
        raise NotImplementedError

    def segment(self, words: Sequence[Words], paragraphs: Sequence[Paragraph]) -> list[list[Span]]:
        """A ``SEG`` that is left without a kind gets one from ``rules``."""
        raise NotImplementedError

    def rules(self, language: Language) -> ClauseRules:
        return rules_for(language.code)

    def unresolved(self, paragraph: Paragraph) -> list[Token]:
        """The quotes and brackets that the model had to leave as plain punctuation."""
        return []

    def forward(  # type: ignore[override]
        self,
        words: Sequence[Words],
        paragraph: Sequence[Paragraph],
        text: Sequence[str],
        word_tags: Sequence[NDArray] = (),
    ) -> dict[str, Any]:
        """A ``paragraph`` that has sentences is gold. Outside training, gives ``"sentences"``."""
        if self.training:
            return {"loss": self.compute_loss(words, paragraph, word_tags)}
        rules, found = self.rules(paragraph[0].language), []
        for gold, sentences in zip(paragraph, self.segment(words, paragraph), strict=True):
            found.append(with_kinds(gold.tokens, sentences, rules))
            if gold.sentences:
                add_scores(self.scores, gold.tokens, found[-1], gold.sentences)
        return {"sentences": found}


class TransitionSegmenter(Segmenter):
    """A segmenter that scores actions. ``beam_size`` 1 decodes greedily."""

    def __init__(self, vocab: Vocabulary, beam_size: int = 1, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.beam_size = beam_size

    def start(self, words: Sequence[Words], units: Sequence[Units]) -> Scorer:
        raise NotImplementedError

    def compute_loss(
        self, words: Sequence[Words], gold: Sequence[Paragraph], word_tags: Sequence[NDArray]
    ) -> Tensor:
        units = list(map(Units.at_punctuation, gold))
        actions = [to_actions(a, b.sentences) for a, b in zip(units, gold, strict=True)]
        return action_loss(self.start(words, units), actions)

    def segment(self, words: Sequence[Words], paragraphs: Sequence[Paragraph]) -> list[list[Span]]:
        units = list(map(Units.at_punctuation, paragraphs))
        return list(
            map(from_actions, units, best_actions(self.start(words, units), self.beam_size))
        )


@Model.register("rule_segmenter")
class RuleSegmenter(Segmenter):
    """The rule system behind the interface of a model, so that it is used and scored like one.

    Without ``clause_rules``, it takes those of the reader's language.
    """

    def __init__(
        self, vocab: Vocabulary, clause_rules: ClauseRules | None = None, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.clause_rules = clause_rules
        # AllenNLP asks a model's first parameter for its device.
        self.device_marker = torch.nn.Parameter(torch.zeros(0))

    def segment(self, words: Sequence[Words], paragraphs: Sequence[Paragraph]) -> list[list[Span]]:
        rules = self.rules(paragraphs[0].language)
        return [apply_rules(each, rules) for each in paragraphs]

    def rules(self, language: Language) -> ClauseRules:
        return self.clause_rules or super().rules(language)

    def unresolved(self, paragraph: Paragraph) -> list[Token]:
        tokens, _, language, surroundings = paragraph
        return [tokens[at] for at in pair_marks(tokens, language, surroundings).unbalanced]
