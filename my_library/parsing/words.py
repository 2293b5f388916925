"""Turn our tokens into the words of a treebank."""

from collections.abc import Callable, Container, Iterator, Sequence

from my_library.parsing.contractions import Contractions
from my_library.parsing.frames import Frame, overlapping, with_segments
from my_library.segmentation.nodes import is_inner_stop
from my_library.segmentation.predictor import Segmented
from my_library.segmentation.spans import flat_sentences, speech_ranges
from my_library.segmentation.ud_teacher import SPEECH_FIELD
from my_library.text.conllu import Row, Sentence
from my_library.text.languages import Language
from my_library.text.pairing import Range
from my_library.text.tokens import Token, is_punctuation, split_hyphens
from my_library.text.tuples import maker

_new_row = maker(Row)
_NO_ANALYSIS = ("_",) * 7


def spoken_offsets(paragraph: Segmented) -> set[int]:
    tokens = paragraph.tokens
    ranges = (
        range(tokens[a].start, tokens[b - 1].end) for a, b in speech_ranges(paragraph.sentences)
    )
    return set().union(*ranges)


class WordSplitter:
    def __init__(
        self, language: Language, contractions: Contractions, splits_hyphens: bool
    ) -> None:
        self.language, self.contractions = language, contractions
        self.splits_hyphens = splits_hyphens
        self.clitics = tuple(sorted(language.clitics, key=len, reverse=True))

    def frames(
        self, paragraph: Segmented, needs_segments: Callable[[int], bool]
    ) -> Iterator[Frame]:
        """A paragraph's flat sentences. ``needs_segments`` is asked with the number of words."""
        tokens = paragraph.tokens
        spoken = spoken_offsets(paragraph)
        for tree in paragraph.sentences:
            for start, end in flat_sentences(tree):
                frame = self.frame(paragraph.text, tokens, start, end, spoken)
                if needs_segments(len(frame.forms)):
                    frame = with_segments(frame, tokens, [overlapping(tree, start, end)])
                yield frame

    def frame(
        self, text: str, tokens: Sequence[Token], start: int, end: int, spoken: Container[int] = ()
    ) -> Frame:
        """The tokens ``start:end`` of a paragraph as one sentence, without segments.

        ``spoken`` has the offsets that lie in speech.
        """
        surface, inner_ends = self._surface(text, tokens, start, end)
        written_forms = [token.form for token in surface]
        rows: list[Row] = []
        forms: list[str] = []
        offsets: list[Range] = []
        written = ""
        next_starts = [each.start for each in [*surface[1:], *tokens[end : end + 1]]] + [-1]
        for at, (form, first, last) in enumerate(surface):
            speech = f"{SPEECH_FIELD}|" if first in spoken else ""
            # A compound may be wrapped at its hyphen.
            if last == next_starts[at] or last in inner_ends:
                written += form
                misc = f"SpaceAfter=No|{speech}TokenRange={first}:{last}"
            else:
                written += form + " "
                misc = f"{speech}TokenRange={first}:{last}"
            lower = form.lower()
            may_split = lower in self.contractions.expansions or lower.endswith(self.clitics)
            if may_split and (words := self._split(written_forms, at)):
                number = len(forms) + 1
                rows.append(Row(f"{number}-{number + len(words) - 1}", form, misc=misc))
                rows += [
                    Row(str(n), word, misc=speech[:-1] or "_")
                    for n, word in enumerate(words, number)
                ]
                forms += words
                offsets += [(first, last)] * len(words)
            else:
                forms.append(form)
                offsets.append((first, last))
                rows.append(_new_row((str(len(forms)), form, *_NO_ANALYSIS, misc)))
        return Frame(Sentence([f"# text = {written.rstrip()}"], rows), forms, offsets, [])

    def _surface(
        self, text: str, tokens: Sequence[Token], start: int, end: int
    ) -> tuple[list[Token], set[int]]:
        """The treebank's tokens, and the offsets at which one of ours was cut."""
        surface: list[Token] = []
        inner_ends: set[int] = set()
        for at, token in enumerate(tokens[start:end], start):
            if token.form == "." and surface and is_inner_stop(tokens, at, end):
                surface[-1] = Token(surface[-1].form + ".", surface[-1].start, token.end)
            elif self.splits_hyphens and "-" in token.form and not self._is_bound(token.form):
                parts = split_hyphens(text, token)
                inner_ends.update(part.end for part in parts[:-1])
                surface += parts
            else:
                surface.append(token)
        return surface, inner_ends

    def _is_bound(self, form: str) -> bool:
        return form.partition("-")[0].lower() in self.language.bound_prefixes

    def _split(self, forms: Sequence[str], at: int) -> list[str] | None:
        """The words of the token ``forms[at]``, if it has several."""
        form = forms[at]
        is_name = form[0].isupper() and at > 0 and not is_punctuation(forms[at - 1])
        if is_name and not self.language.names_take_clitics:
            return self.contractions.expand(forms, at)
        return self._split_clitics(form) or self.contractions.expand(forms, at)

    def _split_clitics(self, form: str) -> list[str] | None:
        for clitic in self.clitics:
            stem = form[: -len(clitic)]
            # A lone apostrophe is a possessive only after an s, and "1990's" is a plural.
            fits = stem[-1:].isalpha() and (len(clitic) > 1 or stem[-1] in "sS")
            if fits and form.lower().endswith(clitic):
                return [*(self._split_clitics(stem) or [stem]), form[len(stem) :]]
        return None
