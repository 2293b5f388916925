"""The segmenter that a parser's config names."""

from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from allennlp.data import Vocabulary

from my_library.nn.predictor import load_predictor
from my_library.parsing.model import TaggerParser
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.segmentation.reader import SegmentReader
from my_library.segmentation.rules_first import RulesFirst
from my_library.segmentation.segmenter import RuleSegmenter
from my_library.text.languages import Language


def own_segmenter(model: TaggerParser, language: Language, cuda_device: int) -> SegmenterPredictor:
    if model.segmenter is None:
        return SegmenterPredictor(RuleSegmenter(Vocabulary()), SegmentReader(language=language))
    load = partial(_load, model, model.segmenter, cuda_device)
    if model.rules_first:
        return SegmenterPredictor(RulesFirst(cache(load)), SegmentReader(language=language))
    return load()


def _load(model: TaggerParser, name: str, cuda_device: int) -> SegmenterPredictor:
    if model.own_segmenter is None:
        return load_predictor(name, SegmenterPredictor, cuda_device)
    with TemporaryDirectory() as folder:
        (path := Path(folder, "segmenter.tar.gz")).write_bytes(model.own_segmenter.data)
        return load_predictor(path, SegmenterPredictor, cuda_device)
