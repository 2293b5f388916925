"""The raw text that teachers label.

Die Verwandlung, Tonio Kröger, Hesse and the German ELTeC novels stay out, for testing. So do
the sentences of GSD's development and test sets that also occur in its training text.
"""

import json
import re
import tarfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from my_library.text.conllu import read_conllu
from my_library.text.corpora import resolve
from my_library.text.files import read_lines
from my_library.text.readers import File, read

# Each file of build/silver, and its corpus path.
GERMAN_BOOKS = {
    f"{folder}/{name}": f"{corpus}/{name}.txt"
    for folder, corpus, names in [
        ("books", "gutenberg-kafka", ["21593-0", "21989-0", "23532-8", "25791-0", "30655-8"]),
        ("books", "gutenberg-mann", ["12053-8", "12108-8", "36766-0"]),
        ("books", "gutenberg-goethe", ["2335-8", "2407-8"]),
        ("books", "refcor-kafka", ["Kafka,-Franz_Amerika"]),
        ("for-parsers", "gutenberg-goethe", ["2408-8", "2420-8"]),
    ]
    for name in names
}
ENGLISH_BOOKS = {name: f"gutenberg-english/{name}.txt" for name in ("11-0", "1342-0")}
# Of ELTeC's three, the one by Rutherford stays out.
ENGLISH_NOVELS = ENGLISH_BOOKS | {
    name: f"eltec-tei/{name}.xml" for name in ("ENG18641_Stretton", "ENG18951_Ward")
}


def files(name: str, *suffixes: str) -> list[Path]:
    return resolve(f"corpus:{name}", suffixes).files


def paragraphs(paths: list[Path]) -> Iterator[str]:
    for document in (each for path in paths for each in read(path)):
        yield from (document.text[block.start : block.end] for block in document.body)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def gsd_sentences() -> Iterator[str]:
    held_out = {
        _letters(sentence.surface()[0])
        for part in ("dev", "test")
        for sentence in read_conllu(files(f"ud-german-gsd/de_gsd-ud-{part}.conllu")[0])
    }
    for line in read_lines(files("ud-german-gsd-train-text/reviews-train.txt")[0]):
        # Some lines were cut after an ordinal, and some compounds have spaces around the hyphen.
        is_cut = re.search(r"\b\d\d?\. *$", line)
        if _letters(line) and _letters(line) not in held_out and not is_cut:
            yield re.sub(r"(?<=\w) - (?=[A-ZÄÖÜ])", "-", line)


def news_articles() -> Iterator[str]:
    lines = read_lines(files("german-news-quotations/train.jsonl")[0])
    return (json.loads(line)["text"] for line in lines if line)


def encyclopedia_sentences(folder: str, per_article: int) -> Iterator[str]:
    """The first lines of each article, for many topics."""
    for path in files(f"german-wikipedia/{folder}", ".txt"):
        whole = (line for line in read_lines(path) if re.fullmatch(r"[A-ZÄÖÜ].{10,400}\D\.", line))
        yield from list(whole)[:per_article]


def ecb_sentences() -> Iterator[str]:
    """ECB+ has only tokens. Some of its sentences are web addresses."""
    with tarfile.open(files("ecbplus/ecbplus_xml.tar.gz")[0]) as archive:
        for member in archive:
            if member.name.endswith(".xml") and (file := archive.extractfile(member)):
                tokens = File(member.name, file.read()).parse_xml().iter("token")
                for _, sentence in groupby(tokens, lambda token: token.get("sentence")):
                    text = " ".join((token.text or "").strip() for token in sentence)
                    if not text.startswith("http"):
                        yield _respace(text)


def _respace(text: str) -> str:
    text = re.sub(r" ?(['’]) ?(s|t|d|m|ll|re|ve)\b", r"\1\2", text).replace(" n't", "n't")
    text = re.sub(r"(?<=\d) ([.,:]) (?=\d\d)", r"\1", text)
    text = re.sub(r"(?<=\b[A-Za-z]) \. (?=[A-Za-z] \.)", ".", text)
    return re.sub(r" (?=[.,;:!?)])|(?<=\() ", "", text)
