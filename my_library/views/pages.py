"""Self-contained HTML. Jinja escapes all text, and a saved page makes no request."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Any

from my_library.drawable import Drawable, to_html
from my_library.parsing.analysis import ParsedSentence
from my_library.segmentation.nodes import SentenceTree
from my_library.segmentation.spans import CLAUSE_KINDS, KINDS
from my_library.segmentation.stylometry import MEASURES
from my_library.subevents.hierarchy import EventHierarchy
from my_library.views.arcs import lay_out_arcs
from my_library.views.books import Book, to_books
from my_library.views.events import lay_out_events
from my_library.views.report import Report, to_report
from my_library.views.scripts import allowed_scripts, script

_TASKS = {SentenceTree: "segment", ParsedSentence: "parse", EventHierarchy: "subevents"}


def _reports(records: Sequence[Any]) -> list[Report]:
    """For books, or for sentences without their documents."""
    books = records if isinstance(records[0], Book) else to_books(records)
    return [to_report(book, number) for number, book in enumerate(books, 1)]


def _group(records: Sequence[Any], field: str) -> list[tuple[Any, list[Any]]]:
    return [(key, list(run)) for key, run in groupby(records, lambda each: getattr(each, field))]


@cache
def _environment() -> Any:
    import jinja2

    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    environment.globals.update(
        reports=_reports,
        group=_group,
        lay_out_arcs=lay_out_arcs,
        lay_out_events=lay_out_events,
        script=script,
        allowed_scripts=allowed_scripts,
        measures=MEASURES,
        kinds=KINDS,
        clause_kinds=CLAUSE_KINDS,
    )
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(**values)


def to_page(task: str, records: Sequence[Any], **values: Any) -> str:
    if records and isinstance(records[0], Book):
        records = [book for book in records if book.trees]
        values["title"] = records[0].title if len(records) == 1 else None
    return render("page", task=task, records=records, **values)


@to_html.register(Drawable)
def draw(result: Any) -> str:
    """One record, or a list of them, as a fragment for a notebook."""
    records = result if isinstance(result, list) else [result]
    return render("picture", task=_TASKS[type(records[0])], records=records) if records else ""
