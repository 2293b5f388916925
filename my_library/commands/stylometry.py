"""``allennlp stylometry``."""

import argparse
import sys
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path

from allennlp.commands.subcommand import Subcommand

from my_library.commands.base import Command, add_file_arguments, find_inputs, predictor_options
from my_library.commands.job import Job, report
from my_library.commands.names import absolute, short_names
from my_library.commands.plots import write_plots
from my_library.commands.work import Work
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.segmentation.stylometry import MEASURES, Counts, Profile, count_work, with_authors
from my_library.text.documents import Document
from my_library.text.files import read_text
from my_library.text.listing import printable
from my_library.text.paragraphs import find_title
from my_library.views.formats import to_csv
from my_library.views.pages import to_page
from my_library.views.plots import plot_measure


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


def measure(predictor: SegmenterPredictor, file: Path) -> Iterator[tuple[Path, str, Counts]]:
    text = read_text(file)
    counts = count_work(predictor.paragraphs([Document.from_text(text, str(file))]))
    if counts.words:
        yield file, find_title(text) or printable(file.stem), counts


@Subcommand.register("stylometry")
class Stylometry(Command):
    """Compare the sentence structure of authors, given one folder of .txt files for each."""

    example = "books/kafka books/mann --plots plots -o authors.csv"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_file_arguments(parser, "segment", ["csv", "html"])
        parser.add_argument(
            "--plots", type=Path, metavar="DIR", help="also write a PNG for each measure"
        )

    def run(self, arguments: argparse.Namespace) -> None:
        authors = find_authors(find_inputs(arguments, [".txt"]))
        work = Work(
            SegmenterPredictor, arguments.model, predictor_options(arguments), measure, None
        )
        job = Job(work, list(authors), arguments, "works")
        with job.output(arguments.output) as output:
            profiles = with_authors(
                [Profile(authors[file], *rest) for file, *rest in job.collect()]
            )
            needs_plots = profiles and (arguments.plots or arguments.format == "html")
            images = {name: plot_measure(profiles, name) for name in MEASURES if needs_plots}
            kept = []
            if arguments.plots:
                kept = write_plots(images, arguments.plots, arguments.inputs, not job.failed)
            for message in kept:
                report(message)
            if arguments.format == "csv":
                output.write(to_csv(profiles))
            else:
                encoded = {name: b64encode(image).decode() for name, image in images.items()}
                output.write(to_page(self.name, profiles, images=encoded))
        if kept:
            sys.exit(1)
