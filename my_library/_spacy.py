"""A spaCy component. spaCy finds it by entry point, and ``--include-package`` skips this file."""

import logging
import os

import torch
from spacy.language import Language
from spacy.tokens import Doc

from my_library.nn.predictor import load_predictor
from my_library.pretrained import default_models
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.segmentation.spans import walk
from my_library.text.documents import Document

logger = logging.getLogger(__name__)


@Language.factory(
    "nested_sentences", default_config={"model": None, "key": "nested", "lines": "auto"}
)
class NestedSentences:
    """Sets top-level sentence boundaries, and puts every S and SEG into ``doc.spans[key]``.

    Without a ``model``, it takes the bundled one for the pipeline's language.
    """

    def __init__(self, nlp: Language, name: str, model: str | None, key: str, lines: str) -> None:
        defaults = default_models("segment")
        if not model and nlp.lang not in defaults:
            logger.warning(
                "no segmenter is bundled for the language %r, so %s is used: set the model",
                nlp.lang,
                defaults[None],
            )
        model = model or defaults.get(nlp.lang, defaults[None])
        self.segmenter = load_predictor(model, SegmenterPredictor)
        self.key, self.lines = key, lines
        self.process_id = os.getpid()

    def __call__(self, doc: Doc) -> Doc:
        if os.getpid() != self.process_id:
            # In a worker that ``nlp.pipe`` forked, torch would wait for threads that are gone.
            torch.set_num_threads(1)
        trees = self.segmenter(Document.from_text(doc.text, lines=self.lines))
        found = (
            doc.char_span(node.start, node.end, node.label, alignment_mode="expand")
            for node in walk(trees)
            if node.children
        )
        doc.spans[self.key] = [span for span in found if span]
        starts = {tree.start for tree in trees[1:]}
        for token in doc:
            covered = range(token.idx, token.idx + len(token))
            token.is_sent_start = token.i == 0 or not starts.isdisjoint(covered)
        return doc
