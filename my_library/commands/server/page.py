"""The routes of the page. Each analysis has an address, so Back, Reload and Download agree."""

import io
import json
from collections.abc import Iterator
from math import ceil
from pathlib import PurePath
from typing import Any

from my_library.commands.server.analyses import Analyses, Analysis
from my_library.commands.server.examples import EXAMPLES
from my_library.commands.server.models import Models
from my_library.commands.server.sources import MAX_FILE_BYTES, MAX_TEXT_BYTES, Source
from my_library.errors import InputError
from my_library.views.books import to_books
from my_library.views.formats import BOOK_FORMATS, WRITERS, to_file
from my_library.views.pages import render, to_page

# A novel's trees would take a browser long to draw. A download has all records.
RECORDS_PER_PAGE = {"parse": 200, "subevents": 20}
# A quick analysis goes straight to its result.
_SECONDS_BEFORE_PROGRESS = 0.7
_SECONDS_BETWEEN_REPORTS = 0.3
_GONE = "the server no longer has this analysis: analyse the text again, or open the file again"


def add_page(app: Any, models: Models) -> None:
    from flask import Response, abort, redirect, request, send_file

    analyses = Analyses(models)

    def find(key: str) -> Analysis:
        return analyses.get(key) or abort(404, _GONE)

    def form(**values: Any) -> str:
        defaults = {"task": "segment", "records": None, "analysis": None}
        return render(
            "form",
            models=models.by_task,
            examples=EXAMPLES,
            max_file_bytes=MAX_FILE_BYTES,
            **defaults | values,
        )

    def given() -> tuple[Source, str, str | None]:
        """Each task has a list of models, in a field with the task's name."""
        if example := EXAMPLES.get(request.form.get("example", "")):
            return Source(example.text.encode()), example.task, example.model
        if (task := request.form["task"]) not in models.by_task:
            abort(400, f"expected one of the tasks {', '.join(models.by_task)}")
        if file := request.files.get("file"):
            source = Source(file.read(), file.filename)
        elif key := request.form.get("file_of"):
            source = find(key).source
        else:
            source = Source(request.form["text"].replace("\r\n", "\n").encode())
        return source, task, request.form.get(task) or None

    @app.get("/")
    def start() -> str:
        return form()

    @app.post("/")
    def analyse() -> Any:
        """The page's script asks for JSON, so that a refusal leaves the page as it is."""
        request.max_content_length = MAX_FILE_BYTES + MAX_TEXT_BYTES
        request.max_form_memory_size = request.max_content_length
        wants_json = request.accept_mimetypes.best == "application/json"
        source, task, model = given()
        try:
            analysis = analyses.start(source, task, model)
        except InputError as error:
            if wants_json:
                return {"error": str(error)}, 400
            return form(text=source.text, task=task, model=model, error=str(error)), 400
        with analysis.watched():
            analysis.ended.wait(_SECONDS_BEFORE_PROGRESS)
        address = f"/analyses/{analysis.id}"
        return {"address": address} if wants_json else redirect(address, 303)

    @app.get("/analyses/<key>")
    def show(key: str) -> Any:
        if not (analysis := analyses.get(key)):
            return form(error=_GONE), 404
        with analysis.watched():
            progress = analysis.progress()
            return form(
                analysis=analysis,
                progress=progress,
                text=analysis.source.text,
                task=analysis.task,
                model=analysis.model,
                error=analysis.error,
                formats=[*WRITERS[analysis.task], "html"],
                **_one_page(analysis, request.args.get("page", 1, int))
                if progress["state"] == "done"
                else {},
            )

    @app.get("/analyses/<key>/progress")
    def follow(key: str) -> Any:
        return Response(_reports(find(key)), mimetype="text/event-stream")

    @app.post("/analyses/<key>/cancel")
    def cancel(key: str) -> Any:
        if analysis := analyses.get(key):
            analysis.cancel()
        return redirect(f"/analyses/{key}", 303)

    @app.get("/analyses/<key>/download/<name>")
    def download(key: str, name: str) -> Any:
        analysis = find(key)
        task = analysis.task
        if analysis.state != "done" or name not in [*WRITERS[task], "html"]:
            abort(404)
        records = _records(analysis, name)
        if name == "html":
            body = to_page(task, records)
        else:
            body = "".join(to_file(name, map(WRITERS[task][name], records)))
        stem = " ".join(PurePath(analysis.source.name or "text").stem.split())
        return send_file(
            io.BytesIO(body.encode()),
            "text/plain",
            as_attachment=True,
            download_name=f"{stem}.{task}.{name}",
        )


def _records(analysis: Analysis, name: str) -> list[Any]:
    """What the format ``name`` is written from."""
    if analysis.task == "segment" and name in BOOK_FORMATS:
        return to_books(analysis.records, analysis.source.read())
    return analysis.records


def _one_page(analysis: Analysis, number: int) -> dict[str, Any]:
    records = _records(analysis, "html")
    size = RECORDS_PER_PAGE.get(analysis.task) or len(records) or 1
    pages = max(ceil(len(records) / size), 1)
    page = min(max(number, 1), pages)
    first = (page - 1) * size
    return {"records": records[first : first + size], "page": page, "pages": pages}


def _reports(analysis: Analysis) -> Iterator[str]:
    """Server-sent events. The server closes this generator when the page has gone."""
    with analysis.watched():
        while True:
            progress = analysis.progress()
            yield f"data: {json.dumps(progress)}\n\n"
            if progress["state"] != "running":
                return
            analysis.ended.wait(_SECONDS_BETWEEN_REPORTS)
