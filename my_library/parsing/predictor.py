"""From raw text or CoNLL-U to UD trees: segment, parse the parts, and relink them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, count, groupby, islice, repeat, tee
from operator import itemgetter
from typing import Any

from allennlp.common import JsonDict, Params
from allennlp.data import Instance
from allennlp.predictors import Predictor
from more_itertools import constrained_batches

from my_library.errors import InputError
from my_library.nn.fields import Words, get_record
from my_library.nn.predictor import TextPredictor, load_predictor
from my_library.parsing.analysis import NEW_PARAGRAPH, Analysis, ParsedSentence, ParsedWord
from my_library.parsing.contractions import Contractions
from my_library.parsing.decoding import decode
from my_library.parsing.frames import Frame, with_segments
from my_library.parsing.inner import InnerParser
from my_library.parsing.model import TaggerParser
from my_library.parsing.reader import TreebankReader
from my_library.parsing.relink import Relinker, join_parts
from my_library.parsing.sentences import own_segmenter
from my_library.parsing.split import Split, paper_selects, split
from my_library.parsing.words import WordSplitter, spoken_offsets
from my_library.segmentation.predictor import Segmented, SegmenterPredictor
from my_library.text.conllu import Sentence
from my_library.text.documents import Document
from my_library.text.listing import printable
from my_library.text.tuples import maker

SPLIT_MODES = ("auto", "off", "paper", "all")
# Memory grows with the square of a sentence's length.
MAX_SENTENCE_WORDS = 3000
MAX_TOKENS_WITHOUT_STOP = 20_000
_TOKENS_AT_ONCE = 20_000
# So that a part stays one batch, though some tokens are several words.
_WORDS_AT_ONCE = 25_000


@Predictor.register("split_parse_relink")
class ParserPredictor(TextPredictor[list[ParsedSentence]]):
    """Gives the UD trees of a text. docs/parsing.md explains the options.

    ``segmenter`` and ``relinker`` default to those in the model's config.
    """

    _model: TaggerParser
    _dataset_reader: TreebankReader

    def __init__(
        self,
        model: TaggerParser,
        dataset_reader: TreebankReader,
        split: str = "auto",
        segmenter: str | None = None,
        relinker: dict[str, Any] | None = None,
        parser: dict[str, Any] | None = None,
        mixed_precision: bool = False,
    ) -> None:
        super().__init__(model, dataset_reader, mixed_precision)
        if split not in SPLIT_MODES:
            raise InputError(
                f"expected one of {', '.join(SPLIT_MODES)} as split, but got {split!r}"
            )
        self.split = split
        self.segmenter_name = segmenter or None
        self.relinker = Relinker.from_params(Params(dict(relinker))) if relinker else model.relinker
        self.inner_parser = InnerParser.from_params(Params(dict(parser))) if parser else None
        contractions = Contractions(model.vocab, self.language.multiword_tokens)
        self.word_splitter = WordSplitter(self.language, contractions, dataset_reader.split_hyphens)

    @cached_property
    def segmenter(self) -> SegmenterPredictor:
        if self.segmenter_name:
            return load_predictor(self.segmenter_name, SegmenterPredictor, self.cuda_device)
        return own_segmenter(self._model, self.language, self.cuda_device)

    def stream(self, documents: Sequence[Document]) -> Iterator[tuple[int, ParsedSentence]]:
        """The ids of each raw text count from 1."""
        for index, found in groupby(chain.from_iterable(self.parts(documents)), itemgetter(0)):
            for number, (_, sentence) in enumerate(found, start=1):
                if documents[index].sentences is None:
                    sentence.add_id(str(number))
                yield index, sentence

    def parts(
        self, documents: Sequence[Document]
    ) -> Iterator[Iterator[tuple[int, ParsedSentence]]]:
        """``stream`` in parts, each of which is worked out only when it is iterated.

        A part does not know how many sentences precede it, so raw text has no ids.
        """
        sources = [each.source and printable(each.source) for each in documents]
        return (self._parse_part(frames, sources) for frames in self._frame_parts(documents))

    def _parse_part(
        self, frames: Iterable[tuple[int, Frame]], sources: Sequence[str | None]
    ) -> Iterator[tuple[int, ParsedSentence]]:
        ahead, behind = tee(frames)
        parsed = self.parse_frames(frame for _, frame in ahead)
        for sentence, (index, _) in zip(parsed, behind, strict=True):
            sentence.source = sources[index]
            yield index, sentence

    def _frame_parts(self, documents: Sequence[Document]) -> Iterator[Iterator[tuple[int, Frame]]]:
        """A treebank keeps its words. Other documents are segmented side by side."""
        for is_raw, run in groupby(range(len(documents)), lambda i: documents[i].sentences is None):
            indices = list(run)
            if is_raw:
                texts = [documents[index] for index in indices]
                for part in self.segmenter.paragraph_parts(
                    texts, self.language, warns=False, num_tokens=_TOKENS_AT_ONCE
                ):
                    yield self.frame_paragraphs(part, indices[0])
            else:
                given = ((at, each) for at in indices for each in documents[at].sentences or ())
                for batch in constrained_batches(
                    given, _TOKENS_AT_ONCE, get_len=lambda each: _num_rows(each[1]), strict=False
                ):
                    frames = self.frame_sentences([sentence for _, sentence in batch])
                    yield zip([owner for owner, _ in batch], frames, strict=True)

    def frame_paragraphs(
        self, paragraphs: Iterable[Segmented], first_index: int = 0
    ) -> Iterator[tuple[int, Frame]]:
        """Stream the sentences of raw texts, each with its text's index."""
        for paragraph in paragraphs:
            for at, frame in enumerate(self._frame_paragraph(paragraph)):
                if at == 0:
                    frame.sentence.comments.insert(0, NEW_PARAGRAPH)
                yield first_index + paragraph.text_index, frame

    def _frame_paragraph(self, paragraph: Segmented) -> Iterable[Frame]:
        _check_stops(paragraph)
        if not (paragraph.is_sentence and (tokens := paragraph.tokens)):
            return self.word_splitter.frames(paragraph, self._may_split)
        spoken = spoken_offsets(paragraph)
        frame = self.word_splitter.frame(paragraph.text, tokens, 0, len(tokens), spoken)
        return [with_segments(frame, tokens, paragraph.sentences)]

    def parse_sentences(self, sentences: Iterable[Sentence]) -> Iterator[ParsedSentence]:
        """Parse the words of CoNLL-U sentences. Offsets are into each sentence's own text."""
        return self.parse_frames(self.frame_sentences(sentences))

    def frame_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Frame]:
        """CoNLL-U sentences with the segments that the segmenter finds, if any may be split."""
        for batch in constrained_batches(
            sentences, _WORDS_AT_ONCE, get_len=_num_rows, strict=False
        ):
            is_needed = self._may_split(max(map(_num_rows, batch)))
            paragraphs = self.segmenter.segment_treebank(batch) if is_needed else repeat(None)
            for sentence, found in zip(batch, paragraphs, strict=False):
                frame = _to_frame(sentence)
                yield with_segments(frame, found.tokens, found.sentences) if found else frame

    def parse_frames(self, frames: Iterable[Frame]) -> Iterator[ParsedSentence]:
        for batch in constrained_batches(frames, _WORDS_AT_ONCE, get_len=_num_words, strict=False):
            cuts = list(map(self._choose_split, batch))
            pieces = list(map(_pieces, batch, cuts))
            parses = iter(self.parse_words([each for own in pieces for each in own]))
            for frame, cut in zip(batch, cuts, strict=True):
                if cut is None:
                    final = whole = next(parses)
                elif _num_words(frame) > MAX_SENTENCE_WORDS:
                    final = whole = join_parts(
                        frame.forms, cut, list(islice(parses, len(cut.parts)))
                    )
                else:
                    whole = next(parses)
                    final = self.relinker(cut, list(islice(parses, len(cut.parts))), whole)
                yield _to_sentence(frame, final, whole)

    def _may_split(self, num_words: int) -> bool:
        return self.split != "off" and (self.split != "auto" or num_words > MAX_SENTENCE_WORDS)

    def _choose_split(self, frame: Frame) -> Split | None:
        if not frame.segments or not self._may_split(len(frame.forms)):
            return None
        cut = split(frame.forms, frame.segments)
        is_long = _num_words(frame) > MAX_SENTENCE_WORDS
        is_chosen = self.split != "paper" or is_long or paper_selects(frame.forms, cut)
        return cut if is_chosen and len(cut.parts) > 1 else None

    def parse_words(self, sentences: Sequence[Words]) -> list[list[Analysis]]:
        """Parse sentences as they stand."""
        if self.inner_parser:
            return self.inner_parser(sentences, self._run_ours)
        return self._run_ours(sentences)

    def _run_ours(self, sentences: Sequence[Words]) -> list[list[Analysis]]:
        instances = list(map(self._dataset_reader.text_to_instance, sentences))
        return self._run_model(instances, self._analyse)

    def _analyse(
        self, words: Sequence[Words], forms: Sequence[Words], style: Sequence[int]
    ) -> list[list[Analysis]]:
        model = self._model
        return decode(model.score(words, style), forms, model.vocab, model.decoding)

    @classmethod
    def evaluated(cls, model: Any, batch: dict[str, Any], output: dict[str, Any]) -> list[JsonDict]:
        return [
            cls._to_json([_to_sentence(_to_frame(sentence), analyses, analyses)])
            for sentence, analyses in zip(batch["sentence"], output["analyses"], strict=True)
        ]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        parsed = self.parse_sentences(get_record(each, "sentence") for each in instances)
        return [self._to_json([sentence]) for sentence in parsed]


def _to_frame(sentence: Sentence) -> Frame:
    return Frame(sentence, [word.form for word in sentence.words], sentence.surface()[1], [])


def _to_sentence(frame: Frame, final: list[Analysis], whole: list[Analysis]) -> ParsedSentence:
    relinked = (
        repeat(False)
        if final is whole
        else ((a.head, a.deprel) != (b.head, b.deprel) for a, b in zip(final, whole, strict=True))
    )
    analyses, offsets = zip(*final, strict=True), zip(*frame.offsets, strict=True)
    words = list(map(maker(ParsedWord), zip(count(1), frame.forms, *analyses, *offsets, relinked)))
    text = frame.sentence.get_comment("text") or frame.sentence.surface()[0]
    return ParsedSentence(text, words, frame.sentence)


def _check_stops(paragraph: Segmented) -> None:
    """A segmenter could only guess at the sentences of such a paragraph."""
    size = len(paragraph.tokens)
    if size > MAX_TOKENS_WITHOUT_STOP and not any(
        paragraph.language.is_terminal(t.form) for t in paragraph.tokens[:-1]
    ):
        raise InputError(
            f"{paragraph.place} has {size:,} tokens without a full stop, and the limit "
            f"is {MAX_TOKENS_WITHOUT_STOP:,}"
        )


def _num_rows(sentence: Sentence) -> int:
    return len(sentence.rows)


def _num_words(frame: Frame) -> int:
    return len(frame.forms)


def _pieces(frame: Frame, cut: Split | None) -> list[Words]:
    """What is parsed of a sentence: the whole, unless its parts must stand in, and any parts."""
    parts = [[frame.forms[at] for at in part.words] for part in (cut.parts if cut else ())]
    pieces = parts if parts and _num_words(frame) > MAX_SENTENCE_WORDS else [frame.forms, *parts]
    if (size := max(map(len, pieces))) > MAX_SENTENCE_WORDS:
        raise InputError(
            f"the sentence that begins {' '.join(frame.forms[:6])!r} has a stretch of {size:,} "
            f"words, and the limit is {MAX_SENTENCE_WORDS:,}"
        )
    return list(pieces)
