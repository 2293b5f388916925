"""The bundled segmenters against gold UD trees, damaged text, and flat sentence splitters."""

import argparse
from collections.abc import Callable, Iterable
from itertools import accumulate
from random import Random
from typing import Any

from benchmarks.common import UNSEEN_WORKS, difference, f1, find, print_table, running_text
from my_library.nn.fields import get_record
from my_library.nn.predictor import load_predictor
from my_library.nn.scores import match
from my_library.segmentation.damage import choose_mark, remove_token
from my_library.segmentation.metrics import brackets, clauses
from my_library.segmentation.predictor import Segmented, SegmenterPredictor
from my_library.segmentation.spans import SEG, Paragraph, walk
from my_library.text.conllu import read_conllu
from my_library.views.formats import to_flat_sentences

TREEBANKS = {
    "de": "corpus:ud-german-gsd/de_gsd-ud-{}.conllu",
    "en": "corpus:ud-english-ewt/en_ewt-ud-{}.conllu",
}
Splitter = Callable[[str], Iterable[str]]


def read_gold(model: SegmenterPredictor, data_path: Any) -> list[Paragraph]:
    return [get_record(each, "paragraph") for each in model._dataset_reader.read(data_path)]


def segment(model: SegmenterPredictor, paragraphs: list[Paragraph]) -> list[Paragraph]:
    found = model.segment(
        Segmented(0, 0, "", each.tokens, [], each.language) for each in paragraphs
    )
    return [each.paragraph for each in found]


def peers(language: str) -> dict[str, Splitter]:
    import pysbd
    from somajo import SoMaJo
    from syntok import segmenter as syntok

    somajo = SoMaJo({"de": "de_CMC", "en": "en_PTB"}[language])
    return {
        "SoMaJo": lambda text: (
            "".join(token.original_spelling or token.text for token in sentence)
            for sentence in somajo.tokenize_text(text.split("\n\n"))
        ),
        "syntok": lambda text: (
            "".join(token.spacing + token.value for token in sentence)
            for paragraph in syntok.analyze(text)
            for sentence in paragraph
        ),
        "pySBD": lambda text: (
            sentence
            for paragraph in text.split("\n\n")
            for sentence in pysbd.Segmenter(language).segment(paragraph)
        ),
    }


def flat_splitter(model: SegmenterPredictor) -> Splitter:
    return lambda text: "".join(map(to_flat_sentences, model(text))).splitlines()


def sentence_counts(found: Iterable[str], gold: list[str]) -> list[tuple[int, int, int]]:
    """Both ends must be right, counting all characters but white space. One row a gold sentence."""

    def spans(sentences: Iterable[str]) -> list[tuple[int, int]]:
        ends = list(accumulate(filter(None, (len("".join(each.split())) for each in sentences))))
        return list(zip([0, *ends], ends, strict=False))

    ours, theirs = spans(found), spans(gold)
    assert ours[-1][1] == theirs[-1][1], "the splitter changed the text"
    return [match([each for each in ours if a <= each[0] < b], [(a, b)]) for a, b in theirs]


def damage_scores(model: SegmenterPredictor) -> list[Any]:
    """F1 on the paragraphs that have a mark, whole and without one. Its own SEG is not scored."""
    random, whole, damaged, lost = Random(0), [], [], []
    for paragraph in read_gold(model, UNSEEN_WORKS):
        if (mark := choose_mark(paragraph, random)) is not None:
            whole.append(paragraph)
            damaged.append(remove_token(paragraph, mark))
            spans = list(walk(paragraph.sentences))
            own = [
                at for at, s in enumerate(spans) if s.label == SEG and mark in (s.start, s.end - 1)
            ]
            lost.append(own[-1] if own else None)
    results = []
    for gold in (whole, damaged):
        counts = []
        for theirs, ours, at in zip(gold, segment(model, gold), lost, strict=True):
            expected = brackets(theirs.tokens, theirs.sentences)
            unscored = None if at is None else expected[at]
            counts.append(
                match(
                    *(
                        [b for b in each if b != unscored]
                        for each in (brackets(ours.tokens, ours.sentences), expected)
                    )
                )
            )
        results.append(counts)
    return [*map(f1, results), difference(results[1], results[0])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=TREEBANKS)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--model", help="an archive to score in place of the bundled model")
    arguments = parser.parse_args()
    language = arguments.language
    names = [
        arguments.model or f"{language}-segmenter",
        "rules" if language == "de" else "en-rules",
    ]
    models = {name: load_predictor(name, SegmenterPredictor) for name in names}
    treebank = TREEBANKS[language].format(arguments.part)

    gold = read_gold(models[names[0]], treebank)
    counts = {
        name: [
            match(clauses(a.tokens, a.sentences), clauses(b.tokens, b.sentences))
            for a, b in zip(segment(model, gold), gold, strict=True)
        ]
        for name, model in models.items()
    }
    rows = ([name, f1(each), difference(each, counts[names[1]])] for name, each in counts.items())
    print_table(["system", "clause F1", "against the rules"], rows)

    trees = list(read_conllu(find(treebank)))
    text, sentences = running_text(trees), [each.surface()[0] for each in trees]
    splitters = {name: flat_splitter(model) for name, model in models.items()} | peers(language)
    counts = {name: sentence_counts(split(text), sentences) for name, split in splitters.items()}
    rows = ([name, f1(each), difference(each, counts[names[0]])] for name, each in counts.items())
    print_table(["system", "flat sentence F1", "against our model"], rows)

    if language == "de":
        rows = ([name, *damage_scores(model)] for name, model in models.items())
        print_table(["system", "F1, whole", "F1, one mark lost", "change"], rows)


if __name__ == "__main__":
    main()
