"""Parse the text that only the bundled segmenters learn from. The trees are model-labelled.

Sentence ends come from the rules, or from the lines of our own texts. Where a corpus has automatic
ones, only the paragraphs are kept in which the rules agree with them.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from more_itertools import split_at

from my_library.parsing.analysis import ParsedSentence
from my_library.segmentation.spans import SPEECH
from my_library.segmentation.ud_teacher import SPEECH_FIELD
from my_library.text.conllu import read_conllu
from my_library.text.documents import Document
from my_library.text.files import read_lines
from my_library.text.readers import read
from scripts import teaching_text as text
from scripts.clause_repairs import repair
from scripts.conditionals import make_conditionals
from scripts.ensemble import Ensemble
from scripts.make_silver import Labeller

OWN_TEXTS = Path(__file__).parent.parent / "training_data"


def with_gold_speech(labeller: Labeller, part: str) -> Iterator[ParsedSentence]:
    """A part of Redewiedergabe. MISC marks its speech, in place of ours."""
    documents = [read(path)[0] for path in text.files(f"redewiedergabe/{part}", ".xml")]
    for document, sentences in zip(documents, labeller.parser.pipe(documents), strict=True):
        spoken = {at for label, a, b in document.markup if label == SPEECH for at in range(a, b)}
        for sentence in sentences:
            rows, words = sentence.skeleton.rows, iter(sentence.words)
            for at, row in enumerate(rows):
                fields = [each for each in row.misc.split("|") if each == "SpaceAfter=No"]
                if row.id.isdigit() and next(words).start in spoken:
                    fields.append(SPEECH_FIELD)
                rows[at] = row._replace(misc="|".join(fields) or "_")
            yield sentence


def as_given(labeller: Labeller, paragraphs: Iterable[list[str]]) -> Iterator[ParsedSentence]:
    """Each line begins a sentence. The rules find those inside its quotations."""
    paragraphs = [each for each in paragraphs if each]
    lines = (Document.from_text(line, lines="sentences") for each in paragraphs for line in each)
    found = labeller.parser.segmenter.paragraphs(lines, labeller.parser.language, warns=False)
    splitter, frames = labeller.parser.word_splitter, []
    for paragraph in paragraphs:
        own = [f for each in islice(found, len(paragraph)) for f in splitter.frames(each, bool)]
        own[0].sentence.comments.insert(0, "# newpar")
        frames += own
    return labeller.parser.parse_frames(frames)


def agreed(labeller: Labeller, paragraphs: Iterable[list[str]]) -> Iterator[str]:
    paragraphs = [each for each in paragraphs if each]
    texts = list(map(" ".join, paragraphs))
    found = labeller.parser.segmenter.paragraphs(texts, warns=False)
    for paragraph in found:
        lines, tokens = paragraphs[paragraph.text_index], paragraph.tokens
        ours = [
            paragraph.text[tokens[s.start].start : tokens[s.end - 1].end]
            for s in paragraph.sentences
        ]
        if len(ours) <= len(lines) and all(any(map(each.endswith, lines)) for each in ours):
            yield texts[paragraph.text_index]


def own_paragraphs(name: str) -> Iterator[list[str]]:
    return split_at(read_lines(OWN_TEXTS / f"{name}.txt"), lambda line: not line.strip())


def _articles() -> Iterator[dict]:
    lines = read_lines(text.files("german-news-quotations/train.jsonl")[0])
    return (json.loads(line) for line in lines if line)


def news_paragraphs() -> Iterator[list[str]]:
    for article in _articles():
        whole = article["text"]
        for found in re.finditer(r".+", whole):
            yield [whole[a:b] for a, b in article["sentences"] if found.start() <= a < found.end()]


def headlines() -> Iterator[list[str]]:
    """Each between two sentences, as in text that has lost its line breaks."""
    for article in _articles():
        sentences = [article["text"][a:b].strip() for a, b in article["sentences"]]
        whole = [each for each in sentences if re.fullmatch(r"[A-ZÄÖÜ].+[a-zäöü]{4}\.", each)]
        if len(whole) > 1 and (title := re.fullmatch(r"\d+ - (.+) \([\d-]+\)", article["name"])):
            yield [whole[-1], title[1], whole[0]]


def encyclopedia_paragraphs(folder: str, per_article: int) -> Iterator[list[str]]:
    for path in text.files(f"german-wikipedia/{folder}", ".txt"):
        paragraphs = split_at(read_lines(path), lambda line: not line or line.startswith("=="))
        yield from islice((each for each in paragraphs if 1 < len(each) < 7), per_article)


def label_german(labeller: Labeller, silver: Path) -> None:
    """Each file is first written to the folder ``parsed``, and then repaired."""
    parse = labeller.paragraphs
    folders = (silver / each for each in ("gsd", "books", "for-parsers"))
    trees = (
        tree for each in folders for path in sorted(each.iterdir()) for tree in read_conllu(path)
    )
    sources: dict[str, Callable[[], Iterable]] = {
        "gsd": lambda: read_conllu(silver / "gsd" / "train.conllu"),
        "conditionals": lambda: make_conditionals(trees),
        "sentence_ends": lambda: as_given(labeller, own_paragraphs("de_sentence_ends")),
        "headlines": lambda: as_given(labeller, headlines()),
        "speech-train": lambda: with_gold_speech(labeller, "train"),
        "speech-extra": lambda: with_gold_speech(labeller, "extra"),
        "news": lambda: parse(agreed(labeller, news_paragraphs())),
        "wiki": lambda: parse(agreed(labeller, encyclopedia_paragraphs("wiki", 2))),
    }
    for name, source in sources.items():
        parsed = labeller.write(f"parsed/{name}", source())
        labeller.write(name, map(repair, read_conllu(parsed)))


def label_english(labeller: Labeller) -> None:
    for name in ("sentence_ends", "fiction"):
        labeller.write(name, as_given(labeller, own_paragraphs(f"en_{name}")))
    for name, path in text.ENGLISH_NOVELS.items():
        documents = read(text.files(path)[0])
        labeller.write(name, (s for each in labeller.parser.pipe(documents) for s in each))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model", choices=["de-parser", "en-parser"])
    options.add_argument("silver", type=Path, help="the folder that make_silver wrote")
    arguments = options.parse_args()
    folder = arguments.silver / "for-segmenters"
    labeller = Labeller(Ensemble([arguments.model]), folder)
    if arguments.model == "de-parser":
        label_german(labeller, arguments.silver)
    else:
        label_english(labeller)


if __name__ == "__main__":
    main()
