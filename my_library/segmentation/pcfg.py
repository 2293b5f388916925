"""An unlexicalised PCFG (Klein and Manning 2003), the first rival in the paper's Table 2."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from numpy.typing import NDArray
from torch import Tensor

from my_library.nn.fields import Words
from my_library.segmentation.segmenter import Segmenter
from my_library.segmentation.spans import SEG, Paragraph, S, Span
from my_library.segmentation.transitions import Units, from_actions, to_actions
from my_library.text.marks import BRACKETS, DASHES, QUOTES

# Nonterminals know their parent. They are the first symbols; then come the edge and the terminals.
TOP_S, INNER_S, SEG_IN_S, SEG_IN_SEG, EDGE = range(5)
_TERMINALS = ("word", "other", "dash", "open", "close", "(", ")", ".", ",", ";", ":", "!", "?")
_NUM_SYMBOLS = EDGE + 1 + len(_TERMINALS)
_LABELS = (S, S, SEG, SEG)
# The symbol of an S child and of a SEG child, for each parent.
_CHILDREN = numpy.array([[INNER_S, SEG_IN_S]] * 2 + [[INNER_S, SEG_IN_SEG]] * 2)
_PARENTS = numpy.arange(4)
_NO_WORD = -1e4


def _terminals(words: Words, units: Units) -> NDArray:
    def name(word: str) -> str:
        mark = word.strip()
        if mark in QUOTES:
            return "open" if word.startswith(" ") else "close"
        mark = "(" if mark in BRACKETS else "dash" if mark in DASHES else mark[:1]
        return mark if mark in _TERMINALS else "other"

    names = [
        name(words[at]) if not w else "word"
        for at, w in zip(units.edges, units.is_word, strict=False)
    ]
    return EDGE + 1 + numpy.array([_TERMINALS.index(each) for each in names])


@Model.register("pcfg")
class Pcfg(Segmenter):
    """Parents are annotated, and a child depends on the one before it. One epoch counts the rules.

    No sentence is longer than ``max_width`` units, which keeps the time linear in a paragraph.
    """

    def __init__(self, vocab: Vocabulary, max_width: int = 96, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.max_width = max_width
        # Shape: (parent, previous symbol, next symbol)
        self.counts = torch.nn.Parameter(torch.full((4, _NUM_SYMBOLS, _NUM_SYMBOLS), 0.01))

    def compute_loss(
        self, words: Sequence[Words], gold: Sequence[Paragraph], word_tags: Sequence[NDArray]
    ) -> Tensor:
        rules: list[tuple[int, int, int]] = []
        for forms, paragraph in zip(words, gold, strict=True):
            units = Units.at_punctuation(paragraph)
            terminals = dict(zip(units.edges, _terminals(forms, units).tolist(), strict=False))
            for sentence in from_actions(units, to_actions(units, paragraph.sentences)):
                _read_rules(sentence, TOP_S, terminals, rules)
        index = tuple(torch.tensor(rules, device=self.counts.device).T)
        self.counts.data.index_put_(index, self.counts.new_ones(len(rules)), accumulate=True)
        return 0 * self.counts.sum()

    def segment(self, words: Sequence[Words], paragraphs: Sequence[Paragraph]) -> list[list[Span]]:
        grammar = (self.counts / self.counts.sum(-1, keepdim=True)).log().detach().cpu().numpy()
        grammar[[TOP_S, INNER_S], :, INNER_S] = -numpy.inf
        units = list(map(Units.at_punctuation, paragraphs))
        return [
            _Chart(grammar, _terminals(forms, each), each, self.max_width).best_sentences()
            for forms, each in zip(words, units, strict=True)
        ]


def _read_rules(span: Span, parent: int, terminals: dict[int, int], rules: list) -> None:
    symbols, position = [EDGE], span.start
    for child in [*span.children, Span("", span.end, span.end, [])]:
        symbols += [terminals[at] for at in range(position, child.start) if at in terminals]
        symbols.append(_CHILDREN[parent, int(child.label == SEG)] if child.label else EDGE)
        if child.label:
            _read_rules(child, symbols[-1], terminals, rules)
        position = child.end
    rules += [(parent, a, b) for a, b in zip(symbols, symbols[1:], strict=False)]


class _Chart:
    """Viterbi CKY, over all starts at once. A child is a terminal (0), S (1) or SEG (2)."""

    def __init__(self, grammar: NDArray, terminals: NDArray, units: Units, max_width: int) -> None:
        self.grammar, self.units = grammar, units
        size = len(terminals)
        self.max_width = min(size, max_width)
        # Shape: (position, parent, kind), the symbol of each kind of child that begins there
        self.symbols = numpy.empty((size + 1, 4, 3), dtype=int)
        self.symbols[..., 0], self.symbols[..., 1:] = (
            numpy.append(terminals, EDGE)[:, None],
            _CHILDREN,
        )
        shape = (self.max_width + 1, size + 1, 4)
        # By (width, start, parent): a whole node, and its first children by the kind of the next.
        self.whole = numpy.full(shape, -numpy.inf, dtype=numpy.float32)
        self.ready = numpy.full((*shape, 3), -numpy.inf, dtype=numpy.float32)
        self.ready[0] = grammar[_PARENTS[:, None], EDGE, self.symbols]
        self.num_words = numpy.concatenate([[0], numpy.cumsum(units.is_word)])
        for width in range(1, self.max_width + 1):
            self._fill(width, numpy.arange(size - width + 1))

    def _fill(self, width: int, starts: NDArray) -> None:
        count, cuts = len(starts), numpy.arange(width)[:, None]
        last = self.symbols[starts + width - 1]
        # Shape: (start, parent, kind), the first children by the kind of the last of them
        begun = numpy.empty((count, 4, 3), dtype=numpy.float32)
        begun[..., 0] = self.ready[width - 1, :count, :, 0]
        children = self.whole[width - cuts, starts + cuts][..., _CHILDREN]
        begun[..., 1:] = (self.ready[:width, :count, :, 1:] + children).max(axis=0)
        stop = self.grammar[_PARENTS[:, None], last, EDGE]
        stop += _NO_WORD * (self.num_words[starts + width] == self.num_words[starts])[:, None, None]
        whole = self.whole[width, :count]
        whole[:] = (begun + stop).max(axis=-1)
        # The one unary rule: a sentence that is all quotation.
        unary = self.ready[0, :count, :2, 2] + stop[:, :2, 2] + whole[:, SEG_IN_S, None]
        whole[:, :2] = numpy.maximum(whole[:, :2], unary)
        # A node of this width can also be the first child of a wider one.
        begun[..., 1:] = numpy.maximum(
            begun[..., 1:], self.ready[0, :count, :, 1:] + whole[:, _CHILDREN]
        )
        steps = self.grammar[
            _PARENTS[:, None, None], last[..., None], self.symbols[starts + width, :, None]
        ]
        self.ready[width, :count] = (begun[..., None] + steps).max(axis=2)

    def best_sentences(self) -> list[Span]:
        size = len(self.units.is_word)
        best, widths = numpy.zeros(size + 1), [0]
        for end in range(1, size + 1):
            choices = numpy.arange(1, min(end, self.max_width) + 1)
            scores = best[end - choices] + self.whole[choices, end - choices, TOP_S]
            best[end] = scores.max()
            widths.append(int(choices[scores.argmax()]))
        sentences = []
        while size:
            sentences.append(self._trace(TOP_S, size - widths[size], widths[size]))
            size -= widths[size]
        return sentences[::-1]

    def _trace(self, parent: int, start: int, full_width: int) -> Span:
        children, width, following = [], full_width, EDGE
        while width:
            last = self.symbols[start + width - 1, parent]
            cuts = numpy.arange(width)[:, None]
            # Shape: (width, kind), by where the last child begins
            scores = self.ready[:width, start, parent] + self.grammar[parent, last, following]
            scores[:-1, 0] = -numpy.inf
            scores[:, 1:] += self.whole[width - cuts, start + cuts, last[1:]]
            if parent >= SEG_IN_S and width == full_width:
                scores[0, 1:] = -numpy.inf
            cut, kind = divmod(int(scores.argmax()), 3)
            following = last[kind]
            if kind:
                children.append(self._trace(following, start + cut, width - cut))
            width = cut
        edges = self.units.edges
        return Span(_LABELS[parent], edges[start], edges[start + full_width], children[::-1])
