"""A spaCy component. spaCy finds it by entry point, and ``--include-package`` skips this file."""

import os

import torch
from spacy.language import Language
from spacy.tokens import Doc

from my_library.nn.predictor import load_predictor
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.segmentation.spans import walk


@Language.factory("nested_sentences", default_config={"model": "de-segmenter", "key": "nested"})
class NestedSentences:
    """Sets top-level sentence boundaries, and puts every S and SEG into ``doc.spans[key]``."""

    def __init__(self, nlp: Language, name: str, model: str, key: str) -> None:
        self.segmenter = load_predictor(model, SegmenterPredictor)
        self.key = key
        self.process_id = os.getpid()

    def __call__(self, doc: Doc) -> Doc:
        if os.getpid() != self.process_id:
            # In a worker that ``nlp.pipe`` forked, torch would wait for threads that are gone.
            torch.set_num_threads(1)
        trees = self.segmenter(doc.text)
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
