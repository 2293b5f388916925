"""Parse raw German with a teacher, giving model-labelled trees that teach the bundled models.

Two works stay out, for testing: Die Verwandlung and Tonio Kröger. So do the sentences of GSD's
development and test sets that also occur in its training text.
"""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from allennlp.common.file_utils import open_whole

from my_library.nn.predictor import load_predictor
from my_library.parsing.analysis import ParsedSentence
from my_library.parsing.frames import Frame
from my_library.parsing.predictor import ParserPredictor
from my_library.text.conllu import Sentence, read_conllu
from my_library.text.corpora import resolve
from my_library.text.files import read_lines, read_text
from scripts.reported_speech import make_reports

BOOKS = {
    "gutenberg-kafka": ["21593-0", "21989-0", "23532-8", "25791-0", "30655-8"],
    "gutenberg-mann": ["12053-8", "12108-8", "35328-0", "36766-0"],
    "gutenberg-goethe": ["2320-8", "2335-8", "2403-8", "2407-8", "2408-8", "2420-8"],
    "refcor-kafka": ["Kafka,-Franz_Amerika", "Kafka,-Franz_Das Schloss"],
}
# Goethe's quotations here run over many paragraphs, which would mislead a segmenter. It gets
# Das Schloss with the rules' trees.
FOR_PARSERS = ("2320-8", "2403-8", "2408-8", "2420-8", "Kafka,-Franz_Das Schloss")


def find(name: str) -> Path:
    return resolve(f"corpus:{name}", ()).files[0]


def letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def gsd_frames(parser: ParserPredictor) -> Iterator[Frame]:
    """GSD's training text, whose lines are its sentences."""
    held_out = {
        letters(sentence.surface()[0])
        for part in ("dev", "test")
        for sentence in read_conllu(find(f"ud-german-gsd/de_gsd-ud-{part}.conllu"))
    }
    for line in read_lines(find("ud-german-gsd-train-text/reviews-train.txt")):
        # Some lines were cut after an ordinal, and some compounds have spaces around the hyphen.
        if letters(line) and letters(line) not in held_out and not re.search(r"\b\d\d?\. *$", line):
            line = re.sub(r"(?<=\w) - (?=[A-ZÄÖÜ])", "-", line)
            tokens = parser.word_splitter.language.tokenize(line)
            yield parser.word_splitter.frame(line, tokens, 0, len(tokens))


def write(path: Path, sentences: Iterable[ParsedSentence | Sentence]) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_whole(path) as file:
            file.writelines(sentence.to_conllu() for sentence in sentences)
        print(path, flush=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model", help="an archive of de_teacher.jsonnet, or another parser")
    options.add_argument("folder", type=Path, help="where the files go; those there are kept")
    arguments = options.parse_args()
    parser = load_predictor(arguments.model, ParserPredictor, split="off", segmenter="rules")
    gsd = arguments.folder / "gsd" / "train.conllu"
    write(gsd, parser.parse_frames(gsd_frames(parser)))
    write(gsd.with_name("reported-speech.conllu"), make_reports(list(read_conllu(gsd)), 1500))
    for corpus, names in BOOKS.items():
        for name in names:
            folder = arguments.folder / ("for-parsers" if name in FOR_PARSERS else "books")
            text = read_text(find(f"{corpus}/{name}.txt"))
            write(folder / f"{name}.conllu", parser.parse_text(text))


if __name__ == "__main__":
    main()
