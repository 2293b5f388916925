"""Each peer from a file to a written result, called in its fastest documented way.

``python -m benchmarks.peers PEER LANGUAGE INPUT OUTPUT`` runs one in a process of its own, so this
module imports nothing of ours.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

# From a file to the lines of its result.
Peer = Callable[[Path], Iterable[str]]
SPACY_MODELS = {"de": "de_core_news_sm", "en": "en_core_web_sm"}
_ENCODERS = {"de": "deepset/gbert-base", "en": "FacebookAI/roberta-base"}


def paragraphs(file: Path) -> list[str]:
    return [" ".join(each.split()) for each in re.split(r"\n\n+", file.read_text("utf-8"))]


def somajo(language: str) -> Peer:
    from somajo import SoMaJo

    model = SoMaJo({"de": "de_CMC", "en": "en_PTB"}[language])
    return lambda file: (
        " ".join([token.text for token in sentence]) + "\n"
        for sentence in model.tokenize_text(paragraphs(file))
    )


def syntok(_: str) -> Peer:
    """``process`` keeps no offsets. ``analyze`` does, in time that is quadratic in the text."""
    from syntok.segmenter import process

    return lambda file: (
        " ".join([token.value for token in sentence]) + "\n"
        for paragraph in process(file.read_text("utf-8"))
        for sentence in paragraph
    )


def pysbd(language: str) -> Peer:
    from pysbd import Segmenter

    segment = Segmenter(language).segment
    return lambda file: (f"{each}\n" for text in paragraphs(file) for each in segment(text))


def spacy_whole(language: str) -> Peer:
    """Without NER, which we do not do. It writes the columns that we write."""
    return _spacy(
        language,
        ["ner"],
        lambda t: f"{t.lemma_}\t{t.pos_}\t{t.tag_}\t{t.morph}\t{t.head.i}\t{t.dep_}",
    )


def spacy_parser(language: str) -> Peer:
    """Only what gives sentences and clauses."""
    others = ["ner", "tagger", "morphologizer", "attribute_ruler", "lemmatizer"]
    return _spacy(language, others, lambda token: f"{token.head.i}\t{token.dep_}")


def _spacy(language: str, excluded: list[str], columns: Callable[[Any], str]) -> Peer:
    import spacy

    nlp = spacy.load(SPACY_MODELS[language], exclude=excluded)
    return lambda file: (
        "".join([f"{token.i}\t{token.text}\t{columns(token)}\n" for token in sentence]) + "\n"
        # On a CPU, smaller batches are slower, and larger ones no faster.
        for doc in nlp.pipe(paragraphs(file), batch_size=64)
        for sentence in doc.sents
    )


def encoder(language: str) -> Peer:
    """A plain pass of all layers, in batches of like length. It has no result to write."""
    import torch
    from transformers import AutoModel, AutoTokenizer, BertConfig

    name = _ENCODERS[language]
    # The German model's config names no type.
    options = {"config": BertConfig.from_pretrained(name)} if language == "de" else {}
    model, tokenizer = (
        each.from_pretrained(name, **options) for each in (AutoModel, AutoTokenizer)
    )

    def encode(file: Path) -> Iterator[str]:
        found = tokenizer(
            paragraphs(file), truncation=True, max_length=512, return_overflowing_tokens=True
        )
        windows = sorted(found["input_ids"], key=len)
        while windows:
            # At most a tenth of a batch is padding.
            size = sum(len(each) >= 0.9 * len(windows[-1]) for each in windows[-8:])
            batch = tokenizer.pad({"input_ids": windows[-size:]}, return_tensors="pt")
            del windows[-size:]
            with torch.inference_mode():
                model(**batch)
        yield ""

    return encode


PEERS: dict[str, Callable[[str], Peer]] = {
    "SoMaJo": somajo,
    "syntok": syntok,
    "pySBD": pysbd,
    "spaCy": spacy_whole,
    "spaCy's parser": spacy_parser,
    "the base encoder": encoder,
}


def is_installed(name: str, language: str) -> bool:
    package = "transformers" if PEERS[name] is encoder else name.lower()
    return find_spec(SPACY_MODELS[language] if name.startswith("spaCy") else package) is not None


def write(peer: Peer, file: Path, output: Path) -> None:
    with output.open("w", encoding="utf-8") as stream:
        stream.writelines(peer(file))


if __name__ == "__main__":
    write(PEERS[sys.argv[1]](sys.argv[2]), Path(sys.argv[3]), Path(sys.argv[4]))
