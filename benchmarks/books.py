"""The texts that are timed. No model was trained on them."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from itertools import cycle
from pathlib import Path

from benchmarks.common import UNSEEN_WORKS, find
from my_library.configs import load_language
from my_library.subevents.reader import read_examples
from my_library.text.corpora import resolve
from my_library.text.readers import read

_FILES = {
    "Demian": "corpus:gutenberg-hesse/41907-8.txt",
    "Unterm Rad": "corpus:gutenberg-hesse/49908-8.txt",
    "Knulp": "corpus:gutenberg-hesse/17622-0.txt",
    "Die Verwandlung": UNSEEN_WORKS[0],
    "Tonio Kröger": UNSEEN_WORKS[1],
    "ELTeC DEU075": "corpus:eltec-tei/DEU075.xml",
    "ELTeC Rutherford": "corpus:eltec-tei/ENG18850_Rutherford.xml",
}
# The last of each language has very long paragraphs.
BOOKS = {
    "de": ["Demian", "Unterm Rad", "Tonio Kröger", "ELTeC DEU075", "Die Verwandlung"],
    "en": ["LitBank 1", "LitBank 2", "LitBank 3", "ELTeC Rutherford"],
}
NEWS = ["HiEve 1", "HiEve 2"]
# For first calls, which load what a system loads late.
WARM_UP = {"de": "Knulp", "en": "LitBank 4"}
# The excerpts of books that the models were trained on.
_SEEN = ("11_", "1342_")
_GAP = re.compile(r"(?<=[“‘(]) | (?=[”,.;:!?)]|n[’']t\b|[’'](?:s|d|m|ll|re|ve)?(?: |$))")
_RUN = '<w:r><w:rPr><w:lang w:val="de-DE"/></w:rPr><w:t xml:space="preserve">{}</w:t></w:r>'


@cache
def paragraphs(name: str) -> list[str]:
    """With the line breaks of their file. An article of HiEve is one paragraph."""
    if name in _FILES:
        return paragraphs_of(find(_FILES[name]))
    corpus, number = name.split()
    if corpus == "HiEve":
        examples = read_examples("corpus:hieve/xml#test", load_language("en"))
        return [each.document.text for each in examples][int(number) - 1 :: len(NEWS)]
    files = resolve("corpus:litbank-quotations", [".txt"]).files
    texts = [each.read_text("utf-8") for each in files if not each.name.startswith(_SEEN)]
    chosen = [text for text in texts if "“" in text][int(number) - 1 :: 4]
    return [each for text in chosen for each in _as_printed(text)]


def paragraphs_of(file: Path) -> list[str]:
    return [each.text[block.start : block.end] for each in read(file) for block in each.blocks]


def _as_printed(excerpt: str) -> Iterator[str]:
    """LitBank has a tokenised sentence on each line. Three or more make a paragraph."""
    lines: list[str] = []
    for line in excerpt.splitlines():
        lines.append(_GAP.sub("", line))
        if len(lines) >= 3 and (text := " ".join(lines)).rfind("“") <= text.rfind("”"):
            yield text
            lines = []
    yield from [" ".join(lines)] if lines else []


def count_words(text: str) -> int:
    """Punctuation counts as words."""
    return len(load_language("de").tokenize(text))


def first(texts: Iterable[str], num_words: int) -> list[str]:
    """As many texts as have about that many words."""
    taken = []
    for text in texts:
        taken.append(text)
        if (num_words := num_words - count_words(text)) <= 0:
            break
    return taken


def long_text(language: str, num_words: int) -> list[str]:
    """Book after book, and again if need be."""
    return first(cycle(each for name in BOOKS[language] for each in paragraphs(name)), num_words)


def save(path: Path, texts: Iterable[str], separator: str = "\n\n") -> Path:
    path.write_bytes(separator.join(texts).encode())
    return path


def save_docx(path: Path, texts: Iterable[str]) -> Path:
    """With a style on each paragraph and a run for each sentence."""
    body = "".join(
        '<w:p><w:pPr><w:pStyle w:val="Normal"/></w:pPr>'
        + "".join(_RUN.format(escape(run)) for run in re.split(r"(?<=[.!?] )", text))
        + "</w:p>"
        for text in texts
    )
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        document = f"<w:document {space}><w:body>{body}</w:body></w:document>"
        packed.writestr("word/document.xml", document)
    return path
