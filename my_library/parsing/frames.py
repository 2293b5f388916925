"""Sentences that are ready to parse: UD words, their offsets, and their segments."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from my_library.segmentation.nodes import is_inner_stop, speech_in
from my_library.segmentation.predictor import Segmented
from my_library.segmentation.rules import Range
from my_library.segmentation.spans import SEG, Span, flat_sentences, walk
from my_library.text.conllu import Row, Sentence
from my_library.text.marks import QUOTES
from my_library.text.tokens import Token, split_hyphens


class Frame(NamedTuple):
    """``offsets`` are character spans, one a word. ``segments`` are word ranges, outer first."""

    sentence: Sentence
    forms: list[str]
    offsets: list[Range]
    segments: list[Range]


def with_segments(frame: Frame, tokens: Sequence[Token], sentences: Sequence[Span]) -> Frame:
    """Add each ``SEG`` below ``sentences`` that covers some, but not all, of a frame's words.

    A quoted title or phrase is left out: its sentence cannot do without it.
    """
    starts = [start for start, _ in frame.offsets]
    ranges = (
        (
            bisect_left(starts, tokens[span.start].start),
            bisect_left(starts, tokens[span.end - 1].end),
        )
        for sentence in sentences
        for span in walk(sentence.children)
        if span.label == SEG and (speech_in(tokens, span) or not _is_quoted(tokens, span))
    )
    return frame._replace(
        segments=[(a, b) for a, b in dict.fromkeys(ranges) if 0 < b - a < len(starts)]
    )


def _overlapping(span: Span, start: int, end: int) -> Span:
    """A tree without what lies outside some tokens, so that a long speech is not searched whole."""
    first = bisect_right(span.children, start, key=lambda child: child.end)
    last = bisect_left(span.children, end, key=lambda child: child.start)
    return span._replace(children=[_overlapping(c, start, end) for c in span.children[first:last]])


def _is_quoted(tokens: Sequence[Token], span: Span) -> bool:
    return tokens[span.start].form in QUOTES and tokens[span.end - 1].form in QUOTES


class WordSplitter:
    """Turns our tokens into a treebank's words. ``contractions`` maps "im" to "in", "dem"."""

    def __init__(self, contractions: Mapping[str, list[str]], splits_hyphens: bool) -> None:
        self.contractions = contractions
        self.splits_hyphens = splits_hyphens

    def frames(
        self, paragraph: Segmented, needs_segments: Callable[[int], bool]
    ) -> Iterator[Frame]:
        """A paragraph's flat sentences. ``needs_segments`` is asked with the number of words."""
        tokens = paragraph.tokens
        for tree in paragraph.sentences:
            for start, end in flat_sentences(tree):
                frame = self.frame(paragraph.text, tokens, start, end)
                if needs_segments(len(frame.forms)):
                    frame = with_segments(frame, tokens, [_overlapping(tree, start, end)])
                yield frame

    def frame(self, text: str, tokens: Sequence[Token], start: int, end: int) -> Frame:
        """The tokens ``start:end`` of a paragraph as one sentence, without segments."""
        surface: list[Token] = []
        inner_ends: set[int] = set()
        for at, token in enumerate(tokens[start:end], start):
            if token.form == "." and surface and is_inner_stop(tokens, at, end):
                surface[-1] = Token(surface[-1].form + ".", surface[-1].start, token.end)
            elif self.splits_hyphens and "-" in token.form:
                parts = split_hyphens(text, token)
                inner_ends.update(part.end for part in parts[:-1])
                surface += parts
            else:
                surface.append(token)
        rows: list[Row] = []
        forms: list[str] = []
        offsets: list[Range] = []
        written = ""
        next_starts = [each.start for each in [*surface[1:], *tokens[end : end + 1]]] + [-1]
        for (form, first, last), next_start in zip(surface, next_starts, strict=False):
            # A compound may be wrapped at its hyphen.
            if last == next_start or last in inner_ends:
                written += form
                misc = f"SpaceAfter=No|TokenRange={first}:{last}"
            else:
                written += form + " "
                misc = f"TokenRange={first}:{last}"
            if form.lower() in self.contractions:
                words, number = self._expand(form), len(forms) + 1
                rows.append(Row(f"{number}-{number + len(words) - 1}", form, misc=misc))
                rows += [Row(str(at), word) for at, word in enumerate(words, number)]
                forms += words
                offsets += [(first, last)] * len(words)
            else:
                forms.append(form)
                offsets.append((first, last))
                rows.append(Row(str(len(forms)), form, "_", "_", "_", "_", "_", "_", "_", misc))
        return Frame(Sentence([f"# text = {written.rstrip()}"], rows), forms, offsets, [])

    def _expand(self, form: str) -> list[str]:
        words = self.contractions[form.lower()]
        if "".join(words) == form.lower():
            return [form[: len(words[0])], *words[1:]]
        return [words[0].capitalize() if form[0].isupper() else words[0], *words[1:]]
