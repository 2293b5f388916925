"""The bundled segmenters against gold clauses, speech and sentences, with peers beside them."""

import argparse
import logging
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from random import Random
from typing import Any

from benchmarks import segment_scores as scores
from benchmarks.common import UNSEEN_WORKS, difference, f1, print_table, running_text
from my_library.nn.fields import get_record
from my_library.nn.predictor import load_predictor
from my_library.nn.scores import match
from my_library.parsing.predictor import ParserPredictor
from my_library.segmentation.metrics import brackets
from my_library.segmentation.predictor import Segmented, SegmenterPredictor
from my_library.segmentation.spans import SEG, Paragraph, shifted, walk
from my_library.text.conllu import Sentence, read_conllu
from my_library.text.corpora import resolve
from my_library.text.documents import Document
from my_library.text.pairing import pair_marks
from my_library.text.tokens import Token

# Each treebank's files, and the list of its documents.
TREEBANKS = {
    "de": {"GSD": ("corpus:ud-german-gsd/de_gsd-ud-{}.conllu", "")},
    "en": {
        "EWT": ("corpus:ud-english-ewt/en_ewt-ud-{}.conllu", ""),
        "GUM": ("corpus:ud-english-gum/sources", "corpus:ud-english-gum/file-lists/files.{}"),
    },
}
# The relations of spaCy's English model, which are not UD's.
_SPACY_RELATIONS = {"relcl": "acl", "csubjpass": "csubj"}
Models = dict[str, SegmenterPredictor]


def read_gold(model: SegmenterPredictor, data_path: Any) -> list[Paragraph]:
    return [get_record(each, "paragraph") for each in model._dataset_reader.read(data_path)]


def segment(model: SegmenterPredictor, paragraphs: list[Paragraph]) -> list[Paragraph]:
    found = model.segment(Segmented.of("", each._replace(sentences=[])) for each in paragraphs)
    return [each.paragraph for each in found]


def peers(language: str) -> dict[str, scores.Splitter]:
    import pysbd
    from somajo import SoMaJo
    from syntok import segmenter as syntok

    somajo = SoMaJo({"de": "de_CMC", "en": "en_PTB"}[language])
    return {
        "SoMaJo": lambda text: (
            "".join(token.original_spelling or token.text for token in sentence)
            for sentence in somajo.tokenize_text(text.split("\n\n"))
        ),
        # On a whole text, its time is quadratic.
        "syntok": lambda text: (
            "".join(token.spacing + token.value for token in sentence)
            for block in text.split("\n\n")
            for paragraph in syntok.analyze(block)
            for sentence in paragraph
        ),
        "pySBD": lambda text: (
            sentence
            for paragraph in text.split("\n\n")
            for sentence in pysbd.Segmenter(language).segment(paragraph)
        ),
    }


def spacy_clauses(texts: Sequence[str]) -> Iterator[scores.Clauses]:
    import spacy

    for doc in spacy.load("en_core_web_sm").pipe(texts):
        arcs = [
            (
                (token.idx, token.idx + len(token)),
                0 if token.head == token else token.head.i + 1,
                _SPACY_RELATIONS.get(token.dep_, token.dep_),
                token.is_punct,
            )
            for token in doc
        ]
        yield scores.clauses_of_tree(doc.text, arcs)[0]


def parser_clauses(name: str, texts: Sequence[str]) -> Iterator[scores.Clauses]:
    parser = load_predictor(name, ParserPredictor)
    documents = (Document.from_text(text, lines="sentences") for text in texts)
    for text, sentences in zip(texts, parser.pipe(documents), strict=True):
        words = [word for sentence in sentences[:1] for word in sentence.words]
        arcs = [((w.start, w.end), w.head, w.deprel, w.upos == "PUNCT") for w in words]
        yield scores.clauses_of_tree(text, arcs)[0]


def compare(title: str, counts: dict[str, scores.Counts], **columns: list[float]) -> None:
    """The first system is our model."""
    ours = next(iter(counts.values()))
    rows = [
        [name, f1(each), "" if each is ours else difference(each, ours), *others]
        for (name, each), *others in zip(counts.items(), *columns.values(), strict=True)
    ]
    print_table(["system", title, "against our model", *columns], rows)


def compare_on_treebank(name: str, trees: list[Sentence], models: Models, language: str) -> None:
    texts = [each.surface()[0] for each in trees]
    found = {model: scores.found_clauses(each, texts) for model, each in models.items()}
    found[f"{language}-parser"] = parser_clauses(f"{language}-parser", texts)
    if language == "en" and find_spec("en_core_web_sm"):
        found["spaCy en_core_web_sm"] = spacy_clauses(texts)
    results = {system: scores.clause_counts(each, trees) for system, each in found.items()}
    counts = {system: each[0] for system, each in results.items()}
    compare(f"clause F1, {name}", counts, kind=[each[1] for each in results.values()])

    splitters = {model: scores.flat_splitter(each) for model, each in models.items()}
    text = running_text(trees)
    counts = {
        system: scores.sentence_counts(split(text), texts)
        for system, split in (splitters | peers(language)).items()
    }
    compare(f"flat sentence F1, {name}", counts)


def speech_corpora(language: str, part: str) -> dict[str, list]:
    """LitBank has no split. Every second excerpt serves for development."""
    if language == "de":
        files = resolve(f"corpus:redewiedergabe/{part}", [".xml"]).files
        return {"Redewiedergabe": list(map(scores.redewiedergabe, files))}
    files = sorted(resolve("corpus:litbank-quotations", [".txt"]).files)
    excerpts = list(map(scores.litbank, files))
    if part == "dev":
        return {"LitBank": excerpts[::2]}
    return {"LitBank": excerpts, "LitBank without the development half": excerpts[1::2]}


def _without(paragraph: Paragraph, index: int) -> Paragraph:
    """Take a mark out, leaving no gap that would show where it was."""
    tokens = paragraph.tokens
    width = tokens[index].end - tokens[index].start
    rest = [Token(form, start - width, end - width) for form, start, end in tokens[index + 1 :]]
    sentences = shifted(paragraph.sentences, index, -1)
    return paragraph._replace(tokens=tokens[:index] + rest, sentences=sentences)


def damage_scores(model: SegmenterPredictor) -> list[Any]:
    """F1 on the paragraphs that have a mark, whole and without one. Its own SEG is not scored."""
    random, whole, damaged, lost = Random(0), [], [], []
    for paragraph in read_gold(model, UNSEEN_WORKS):
        if pairs := list(pair_marks(paragraph.tokens, paragraph.language).pairs.items()):
            first, last = random.choice(pairs)
            whole.append(paragraph)
            damaged.append(_without(paragraph, random.choice([first, last])))
            spans = [span[:3] for span in walk(paragraph.sentences)]
            lost.append([at for at, span in enumerate(spans) if span == (SEG, first, last + 1)])
    results = []
    for gold in (whole, damaged):
        counts = []
        for theirs, ours, own in zip(gold, segment(model, gold), lost, strict=True):
            both = [brackets(each.tokens, each.sentences) for each in (ours, theirs)]
            unscored = [both[1][at] for at in own]
            counts.append(match(*([b for b in each if b not in unscored] for each in both)))
        results.append(counts)
    return [*map(f1, results), difference(results[1], results[0])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=TREEBANKS)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--model", help="an archive to score in place of the bundled model")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    language, part = arguments.language, arguments.part
    names = [
        arguments.model or f"{language}-segmenter",
        "rules" if language == "de" else "en-rules",
    ]
    models = {name: load_predictor(name, SegmenterPredictor) for name in names}

    for name, (path, documents) in TREEBANKS[language].items():
        files = resolve(path.format(part), [".conllu"], documents.format(part)).files
        trees = [sentence for file in files for sentence in read_conllu(file)]
        compare_on_treebank(name, trees, models, language)
    for name, excerpts in speech_corpora(language, part).items():
        counts = {model: scores.speech_counts(each, excerpts) for model, each in models.items()}
        compare(f"speech F1, {name}", counts)
    if language == "de":
        rows = ([name, *damage_scores(model)] for name, model in models.items())
        print_table(["system", "F1, whole", "F1, one mark lost", "change"], rows)


if __name__ == "__main__":
    main()
