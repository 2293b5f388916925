"""Parse raw text with a teacher, giving the model-labelled trees that teach the bundled models."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from allennlp.common.file_utils import open_whole

from my_library.parsing.analysis import ParsedSentence
from my_library.parsing.predictor import ParserPredictor
from my_library.text.conllu import Sentence, read_conllu
from scripts import teaching_text as text
from scripts.corrections import correct
from scripts.ensemble import Ensemble
from scripts.reported_speech import make_reports


class Labeller:
    def __init__(self, parser: ParserPredictor, folder: Path) -> None:
        self.parser, self.folder = parser, folder

    def paragraphs(self, texts: Iterable[str]) -> Iterator[ParsedSentence]:
        return chain.from_iterable(self.parser.pipe(texts))

    def sentences(self, lines: Iterable[str]) -> Iterator[ParsedSentence]:
        splitter = self.parser.word_splitter
        tokenized = ((line, splitter.language.tokenize(line)) for line in dict.fromkeys(lines))
        return self.parser.parse_frames(
            splitter.frame(line, tokens, 0, len(tokens)) for line, tokens in tokenized if tokens
        )

    def write(self, name: str, sentences: Iterable[ParsedSentence | Sentence]) -> Path:
        if not (path := self.folder / f"{name}.conllu").exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with open_whole(path) as file:
                file.writelines(sentence.to_conllu() for sentence in sentences)
            print(path, flush=True)
        return path


def label_german(together: Labeller, first: Labeller) -> None:
    """All teachers label the text that de-parser learns most from, and the first the rest."""

    def write(name: str, sentences: Iterable[ParsedSentence]) -> Path:
        return first.write(name, map(correct, sentences))

    gsd = write("gsd/train", together.sentences(text.gsd_sentences()))
    first.write("gsd/reported-speech", make_reports(list(read_conllu(gsd)), 1500))
    write("for-parsers/news", together.paragraphs(text.news_articles()))
    excerpts = text.paragraphs(text.files("redewiedergabe/train", ".xml")[::2])
    write("for-parsers/excerpts", first.paragraphs(excerpts))
    for name, size in (("klexikon", 8), ("wiki", 12)):
        write(f"for-parsers/{name}", first.sentences(text.encyclopedia_sentences(name, size)))
    for name, path in text.GERMAN_BOOKS.items():
        write(name, first.paragraphs(text.paragraphs(text.files(path))))


def label_english(labeller: Labeller) -> None:
    labeller.write("news", labeller.sentences(text.ecb_sentences()))
    for name, path in text.ENGLISH_BOOKS.items():
        labeller.write(name, labeller.paragraphs(text.paragraphs(text.files(path))))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("models", nargs="+", help="the German teachers' archives, or en-parser")
    options.add_argument("folder", type=Path, help="where the files go; those there are kept")
    arguments = options.parse_args()
    labeller = Labeller(Ensemble(arguments.models), arguments.folder)
    if labeller.parser.language.code == "en":
        label_english(labeller)
    else:
        label_german(labeller, Labeller(Ensemble(arguments.models[:1]), arguments.folder))


if __name__ == "__main__":
    main()
