"""``allennlp stylometry``."""

import argparse
import sys
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from allennlp.commands.subcommand import Subcommand

from my_library.commands.base import Command, add_file_arguments, find_inputs, plan_work
from my_library.commands.job import Job, report
from my_library.commands.names import absolute, place_in, short_names
from my_library.commands.plots import write_plots
from my_library.commands.work import Work
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.segmentation.stylometry import CountedWork, count_chapters, to_profiles
from my_library.text.corpora import book_suffixes
from my_library.text.documents import Document
from my_library.text.listing import printable
from my_library.views.pages import to_page
from my_library.views.plots import plot_all
from my_library.views.tables import to_measure_table

_TITLE = "Clauses and speech compared"


def find_authors(files: dict[Path, Path]) -> dict[Path, str]:
    """Each file's author: the folder given, or for a lone folder of folders, the one below it."""
    is_library = len(set(files.values())) == 1 and all(
        file.parent != given or file.is_dir() for file, given in files.items()
    )
    folders = {}
    for file, given in files.items():
        if file == given:
            folders[file] = absolute(file).parent
        else:
            folders[file] = absolute(
                given / file.relative_to(given).parts[0] if is_library else given
            )
    names = short_names(set(folders.values()))
    return {file: names[folder] for file, folder in folders.items()}


def measure(work: Work, file: Path) -> Iterator[Any]:
    """For each document that has words, its file, its name and the counts of its chapters."""

    def count(
        predictor: SegmenterPredictor, documents: Sequence[Document]
    ) -> Iterator[tuple[int, Any]]:
        bodies = [replace(each, blocks=each.body) for each in documents]
        for index, of_work in groupby(predictor.paragraphs(bodies), lambda each: each.text_index):
            if chapters := count_chapters(bodies[index], of_work):
                name = documents[index].title or file.stem + place_in(file, documents[index])
                yield index, (file, printable(name), chapters)

    return work.records(work.read(file), count)


@Subcommand.register("stylometry")
class Stylometry(Command):
    """Compare the sentence structure of authors, given one folder of books for each."""

    example = "books/kafka books/mann --plots plots -o authors.csv"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_file_arguments(parser, ["csv", "html"])
        parser.add_argument(
            "--by", choices=["work", "chapter"], default="work", help="what a row stands for"
        )
        parser.add_argument("--plots", type=Path, metavar="DIR", help="also write the plots as PNG")

    def run(self, arguments: argparse.Namespace) -> None:
        authors = find_authors(find_inputs(arguments, book_suffixes()))
        job = Job(plan_work("segment", arguments, measure), list(authors), arguments, "works")
        with job.output(arguments.output) as output:
            works = [CountedWork(authors[file], *rest) for file, *rest in job.collect()]
            profiles = to_profiles(works, by_chapter := arguments.by == "chapter")
            needs_plots = profiles and (arguments.plots or arguments.format == "html")
            images = plot_all(profiles) if needs_plots else {}
            kept = []
            if arguments.plots:
                kept = write_plots(images, arguments.plots, arguments.inputs, job.is_whole)
            for message in kept:
                report(message)
            if arguments.format == "csv":
                output.write(to_measure_table(profiles, by_chapter))
            else:
                encoded = {name: b64encode(image).decode() for name, image in images.items()}
                output.write(to_page(self.name, profiles, images=encoded, title=_TITLE))
        if kept:
            sys.exit(1)
