"""``allennlp segment``, ``parse`` and ``subevents``."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from allennlp.commands.subcommand import Subcommand

from my_library.commands.base import Command, add_file_arguments, find_inputs, plan_work
from my_library.commands.folders import write_folder
from my_library.commands.ids import count_sentences, parts_with_ids
from my_library.commands.job import Job
from my_library.commands.work import Work
from my_library.parsing.predictor import SPLIT_MODES
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.subevents.records import with_events
from my_library.subevents.structure import EventDecoding
from my_library.text.documents import Document
from my_library.text.readers import suffixes
from my_library.views.books import Book
from my_library.views.formats import BOOK_FORMATS, WRITERS, to_file, to_text
from my_library.views.pages import to_page


class Analyse(Command):
    unit = "sentences"
    more_formats: tuple[str, ...] = ("html",)
    gives_parts = True

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_file_arguments(parser, [*WRITERS[self.name], *self.more_formats]).add_argument(
            "--output-dir",
            type=Path,
            metavar="DIR",
            help="write one file for each input, and skip those that are finished",
        )

    def options(self, arguments: argparse.Namespace) -> dict[str, Any]:
        return {}

    @staticmethod
    def analyse(work: Work, file: Path) -> Iterator[Any]:
        return work.divide(work.read(file))

    def plan(self, arguments: argparse.Namespace) -> Work:
        render = WRITERS[self.name].get(arguments.format)
        work = plan_work(self.name, arguments, self.analyse, render, **self.options(arguments))
        return replace(work, gives_parts=self.gives_parts)

    def run(self, arguments: argparse.Namespace) -> None:
        name, work = arguments.format, self.plan(arguments)
        unit = "documents" if work.analyse is _read_books else self.unit
        job = Job(work, list(find_inputs(arguments, suffixes())), arguments, unit)

        def whole(results: Iterable[Any]) -> Iterable[str]:
            return [to_page(self.name, list(results))] if name == "html" else to_file(name, results)

        if arguments.output_dir:
            write_folder(job, arguments.output_dir, whole)
            return
        with job.output(arguments.output) as output:
            if name in ("html", "tei"):  # How these begin depends on all the results.
                output.writelines(whole(job.collect()))
            else:
                output.writelines(whole([]))
                job.write(output)


@Subcommand.register("segment")
class SegmentCommand(Analyse):
    """Find the sentences of a text, and the clauses and quoted sentences inside them."""

    example = "novel.txt --format html -o novel.html"
    more_formats = ("html", "text")

    def plan(self, arguments: argparse.Namespace) -> Work:
        if arguments.format in BOOK_FORMATS:
            return replace(super().plan(arguments), analyse=_read_books, gives_parts=False)
        if arguments.format != "text":
            return super().plan(arguments)
        # No model is needed, so any language will do.
        work = plan_work(self.name, arguments, Work.read, to_text)
        return replace(work, model=None, reading=work.reading._replace(language=None))


def _read_books(work: Work, file: Path) -> Iterator[Any]:
    return work.records(work.read(file), _segment_books)


def _segment_books(
    predictor: SegmenterPredictor, documents: Sequence[Document]
) -> Iterator[tuple[int, Book]]:
    """A document without sentences is a book too."""
    done = 0
    for index, found in groupby(predictor.stream(documents), itemgetter(0)):
        yield from ((at, Book(documents[at], [])) for at in range(done, index))
        yield index, Book(documents[index], [tree for _, tree in found])
        done = index + 1
    yield from ((at, Book(documents[at], [])) for at in range(done, len(documents)))


@Subcommand.register("parse")
class ParseCommand(Analyse):
    """Parse text, or the words of a CoNLL-U file, into Universal Dependencies."""

    example = "chapter.txt -o chapter.conllu"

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
    def analyse(work: Work, file: Path) -> Iterator[Any]:
        return work.divide(work.read(file), partial(parts_with_ids, file))

    def plan(self, arguments: argparse.Namespace) -> Work:
        return replace(super().plan(arguments), finish=count_sentences)


@Subcommand.register("subevents")
class SubeventsCommand(Analyse):
    """Find the events of English news text and their hierarchy."""

    example = "article.txt --format outline"
    unit = "documents"
    gives_parts = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--threshold",
            type=float,
            metavar="P",
            help="the probability, between 0 and 1, from which a subevent link is made; "
            "raise it for fewer and surer links (default: the model's own)",
        )

    def options(self, arguments: argparse.Namespace) -> dict[str, Any]:
        if arguments.threshold is None:
            return {}
        # A bad value is refused once, and before any file is read.
        return {"threshold": EventDecoding(threshold=arguments.threshold).threshold}

    @staticmethod
    def analyse(work: Work, file: Path) -> Iterator[Any]:
        documents = map(with_events, work.read(file))
        return work.records([each for each in documents if each.blocks or each.events is not None])
