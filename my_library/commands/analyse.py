"""``allennlp segment``, ``parse`` and ``subevents``."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from allennlp.commands.subcommand import Subcommand
from more_itertools import chunked

from my_library.commands.base import Command, add_file_arguments, find_inputs, predictor_options
from my_library.commands.folders import write_folder
from my_library.commands.job import Job
from my_library.commands.names import document_id
from my_library.commands.work import Work
from my_library.errors import InputError
from my_library.nn.predictor import TextPredictor
from my_library.parsing.analysis import ParsedSentence
from my_library.parsing.predictor import SPLIT_MODES, ParserPredictor
from my_library.segmentation.nodes import SentenceTree
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.subevents.formats import ANNOTATED_SUFFIXES, located, read_with_places
from my_library.subevents.hierarchy import EventHierarchy
from my_library.subevents.predictor import SubeventPredictor
from my_library.text.conllu import read_conllu_or_text
from my_library.text.documents import Document
from my_library.text.listing import printable
from my_library.views.formats import WRITERS
from my_library.views.pages import to_page


class Analyse(Command):
    predictor: type[TextPredictor]
    suffixes: tuple[str, ...] = (".txt", ".conllu")
    unit = "sentences"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_file_arguments(parser, self.name, [*WRITERS[self.name], "html"]).add_argument(
            "--output-dir",
            type=Path,
            metavar="DIR",
            help="write one file for each input, and skip those that are finished",
        )

    def options(self, arguments: argparse.Namespace) -> dict[str, Any]:
        return {}

    @staticmethod
    def analyse(predictor: Any, file: Path) -> Iterator[Any]:
        raise NotImplementedError

    def run(self, arguments: argparse.Namespace) -> None:
        options = predictor_options(arguments, **self.options(arguments))
        render = WRITERS[self.name].get(arguments.format)
        work = Work(self.predictor, arguments.model, options, self.analyse, render)
        job = Job(work, list(find_inputs(arguments, self.suffixes)), arguments, self.unit)
        if arguments.output_dir:
            write_folder(
                job,
                arguments.output_dir,
                lambda results: results if render else [to_page(self.name, list(results))],
            )
            return
        with job.output(arguments.output) as output:
            if render:
                job.write(output)
            else:
                output.write(to_page(self.name, job.collect()))


@Subcommand.register("segment")
class Segment(Analyse):
    """Find the sentences of a text, and the clauses and quoted sentences inside them."""

    example = "novel.txt --format html -o novel.html"
    predictor = SegmenterPredictor

    @staticmethod
    def analyse(predictor: SegmenterPredictor, file: Path) -> Iterator[SentenceTree]:
        content, source = read_conllu_or_text(file), printable(file)
        if isinstance(content, str):
            paragraphs = predictor.paragraphs([Document.from_text(content, source)])
        else:
            paragraphs = predictor.segment_treebank(content)
        for paragraph in paragraphs:
            for tree in paragraph.trees():
                tree.source = source
                yield tree


@Subcommand.register("parse")
class Parse(Analyse):
    """Parse text, or the words of a CoNLL-U file, into Universal Dependencies."""

    example = "chapter.txt -o chapter.conllu"
    predictor = ParserPredictor

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--split", choices=SPLIT_MODES, default="auto", help="how to use segments"
        )
        parser.add_argument(
            "--segmenter", help="a bundled segmenter or an archive, if not the model's own"
        )
        inner = parser.add_mutually_exclusive_group()
        inner.add_argument(
            "--parser-command",
            metavar="COMMAND",
            help="parse with a program that reads and writes CoNLL-U",
        )
        inner.add_argument(
            "--parser-archive",
            metavar="ARCHIVE",
            help="parse with a biaffine_parser of allennlp-models",
        )

    def options(self, arguments: argparse.Namespace) -> dict[str, Any]:
        inner = None
        if arguments.parser_command:
            inner = {"type": "command", "command": arguments.parser_command}
        elif arguments.parser_archive:
            inner = {"type": "biaffine_parser", "archive_file": arguments.parser_archive}
        return {"split": arguments.split, "segmenter": arguments.segmenter, "parser": inner}

    @staticmethod
    def analyse(predictor: ParserPredictor, file: Path) -> Iterator[ParsedSentence]:
        content, source, name = read_conllu_or_text(file), printable(file), document_id(file)
        prefix = "" if name == "-" else f"{name}-"
        parsed = (
            predictor.parse_text(content)
            if isinstance(content, str)
            else predictor.parse_sentences(content)
        )
        for at, sentence in enumerate(parsed):
            sentence.source = source
            if isinstance(content, str):
                sentence.skeleton.comments[-2] = f"# sent_id = {prefix}{at + 1}"
            if at == 0 and isinstance(content, str):
                sentence.skeleton.comments.insert(0, f"# newdoc id = {document_id(file, '/')}")
            yield sentence


@Subcommand.register("subevents")
class Subevents(Analyse):
    """Find the events of English news text and their hierarchy."""

    example = "article.txt --format outline"
    predictor = SubeventPredictor
    suffixes = (".txt", *ANNOTATED_SUFFIXES)
    unit = "documents"

    @staticmethod
    def analyse(predictor: SubeventPredictor, file: Path) -> Iterator[EventHierarchy]:
        documents = [
            (place, each)
            for place, each in read_with_places(file)
            if each.text.strip() or each.events is not None
        ]
        for batch in chunked(documents, 16):
            try:
                yield from predictor.relate(each for _, each in batch)
            except InputError:
                # One at a time, to tell which it was.
                for place, each in batch:
                    with located(place):
                        predictor.relate([each])
                raise
