"""``allennlp stylometry``."""

import argparse
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path

from allennlp.commands.subcommand import Subcommand

from my_library.commands.base import Command, add_file_arguments, find_inputs, predictor_options
from my_library.commands.job import Job
from my_library.commands.work import Work
from my_library.segmentation.predictor import SegmenterPredictor
from my_library.segmentation.stylometry import MEASURES, Counts, Profile, count_work, with_authors
from my_library.text.files import read_text
from my_library.text.paragraphs import find_title
from my_library.views.formats import to_csv
from my_library.views.pages import to_page
from my_library.views.plots import plot_measure


def find_authors(inputs: list[str]) -> dict[Path, str]:
    """Each file's author: the folder given, or for a lone folder of folders, the one below it."""
    authors = {}
    for given in map(Path, inputs):
        files = find_inputs([given], [".txt"])
        is_library = len(inputs) == 1 and all(file.parent != given for file in files)
        for file in files:
            if not given.is_dir():
                authors[file] = file.resolve().parent.name
            else:
                authors[file] = (
                    file.relative_to(given).parts[0] if is_library else given.resolve().name
                )
    return authors


def measure(predictor: SegmenterPredictor, file: Path) -> Iterator[tuple[Path, str, Counts]]:
    text = read_text(file)
    counts = count_work(predictor.paragraphs([text], str(file)))
    if counts.words:
        yield file, find_title(text) or file.stem, counts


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
        authors = find_authors(arguments.inputs)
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
            if arguments.plots:
                arguments.plots.mkdir(parents=True, exist_ok=True)
                for name, image in images.items():
                    (partial := arguments.plots / f".{name}.partial").write_bytes(image)
                    partial.replace(arguments.plots / f"{name}.png")
            if arguments.format == "csv":
                output.write(to_csv(profiles))
            else:
                encoded = {name: b64encode(image).decode() for name, image in images.items()}
                output.write(to_page(self.name, profiles, images=encoded))
