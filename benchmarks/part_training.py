"""A copy of a parser that has learned to parse the parts of sentences."""

from collections.abc import Iterator
from copy import deepcopy

import torch
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.training import GradientDescentTrainer

from benchmarks.split_relink import gold_tree, read_frames
from my_library.parsing.frames import Frame, with_segments
from my_library.parsing.predictor import ParserPredictor
from my_library.parsing.split import split
from my_library.text.conllu import Sentence


def part_trees(frame: Frame) -> Iterator[Sentence]:
    """The parts of a sentence with segments, if their own words form one tree."""
    parts, words = split(frame.forms, frame.segments).parts, frame.sentence.words
    for part in parts if len(parts) > 1 else ():
        ids = {words[at].id: str(number) for number, at in enumerate(part.words, start=1)}
        rows = [
            word._replace(id=ids[word.id], head=ids[word.head])
            if (word := words[at]).head in ids
            else word._replace(id=ids[word.id], head="0", deprel="root")
            for at in part.words
        ]
        # A final mark may have lost its head with a clause.
        roots = [row.id for row in rows if row.head == "0" and row.upos != "PUNCT"]
        if len(roots) == 1:
            yield Sentence(
                [],
                [
                    row._replace(head=roots[0], deprel="punct")
                    if row.head == "0" and row.id != roots[0]
                    else row
                    for row in rows
                ],
            )


def train_on_parts(parser: ParserPredictor, treebank: str) -> ParserPredictor:
    """Two more epochs, on the parts of the treebank's sentences alone."""
    model, reader = deepcopy(parser._model), parser._dataset_reader
    frames = (with_segments(each, *gold_tree(each)) for each in read_frames(parser, treebank))
    parts = [reader.sentence_to_instance(tree) for frame in frames for tree in part_trees(frame)]
    loader = SimpleDataLoader(parts, 64, shuffle=True, vocab=model.vocab)
    optimizer = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], 3e-4)
    GradientDescentTrainer(
        model,
        optimizer,
        loader,
        num_epochs=2,
        enable_default_callbacks=False,
        run_confidence_checks=False,
    ).train()
    return ParserPredictor(model, reader)
