"""``allennlp serve``: a page and a JSON API on this machine only."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

from allennlp.commands.subcommand import Subcommand
from allennlp.common.checks import check_for_gpu

from my_library.commands.base import Command
from my_library.commands.choice import (
    PREDICTORS,
    Notice,
    analyse_by_language,
    choose_model,
    mismatch,
)
from my_library.errors import InputError
from my_library.nn.predictor import TextPredictor, from_record, load_json, load_predictor
from my_library.pretrained import TASKS
from my_library.text.documents import Document
from my_library.text.listing import printable
from my_library.text.readers import read_bytes
from my_library.views.formats import WRITERS
from my_library.views.pages import render, to_page

MAX_REQUEST_BYTES = 5_000_000

# The page's entries for "the model of the text's language".
_AUTOMATIC = {task: f"automatic {task}" for task in PREDICTORS}


class Models:
    """The bundled models, loaded on first use, and the archives named at the start. No others."""

    def __init__(self, archives: Sequence[str], cuda_device: int) -> None:
        check_for_gpu(cuda_device)
        self.cuda_device = cuda_device
        self.loaded = {
            printable(name): load_predictor(name, TextPredictor, cuda_device) for name in archives
        }
        self.tasks = TASKS | {
            name: task
            for name, predictor in self.loaded.items()
            for task, kind in PREDICTORS.items()
            if isinstance(predictor, kind)
        }
        self.by_task = {task: [n for n in self.tasks if self.tasks[n] == task] for task in WRITERS}

    def get(self, name: Any, task: str | None = None) -> TextPredictor:
        choices = self.by_task[task] if task else list(self.tasks)
        if name not in choices:
            raise InputError(f"expected one of the models {', '.join(choices)}, but got {name!r}")
        if name not in self.loaded:
            self.loaded[name] = load_predictor(name, TextPredictor, self.cuda_device)
        return self.loaded[name]

    def analyse(self, entry: str, documents: list[Document]) -> tuple[str, list[Any], list[str]]:
        """The task of an entry in the page's list, its records, and any warnings."""
        if task := next((each for each in _AUTOMATIC if _AUTOMATIC[each] == entry), None):
            found = list(analyse_by_language(documents, task, None, self.get))
        else:
            self.get(entry)
            found = list(analyse_by_language(documents, task := self.tasks[entry], entry, self.get))
        notices = [each for each in found if isinstance(each, Notice)]
        records = [each for each in found if not isinstance(each, Notice)]
        if not records and (errors := [each.message for each in notices if each.is_error]):
            raise InputError(errors[0])
        return task, records, [each.message for each in notices]


def _read_pasted(text: str) -> list[Document]:
    """It may be in any format that its content shows. A lone document needs no name."""
    documents = read_bytes(text.encode(), "text", encoding="utf-8")
    if len(documents) == 1:
        documents[0].source = None
    return documents


def create_app(archives: Sequence[str] = (), cuda_device: int = -1) -> Any:
    from flask import Flask, Response, request
    from werkzeug.exceptions import Forbidden, HTTPException, RequestEntityTooLarge

    models = Models(archives, cuda_device)
    app = Flask(__name__)
    # Other host names are refused, so that a web page cannot reach the server by DNS rebinding.
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
    )

    def form_page(**values: Any) -> str:
        return render(
            "form", **{"models": models.by_task, "automatic": _AUTOMATIC, "records": None} | values
        )

    @app.before_request
    def check_origin() -> None:
        """A browser lets any page post here, and says which it was. Other programs say nothing."""
        if request.origin not in (None, f"{request.scheme}://{request.host}"):
            raise Forbidden("requests from other web pages are refused")

    @app.get("/")
    def start() -> str:
        return form_page()

    @app.post("/")
    def show() -> Any:
        text, name = request.form["text"].replace("\r\n", "\n"), request.form["model"]
        try:
            task, records, warnings = models.analyse(name, _read_pasted(text))
        except InputError as error:
            return form_page(text=text, model=name, error=error), 400
        formats = [*WRITERS[task], "html"]
        if (chosen := request.form.get("format")) not in formats:
            return form_page(
                text=text,
                model=name,
                task=task,
                records=records,
                formats=formats,
                warnings=warnings,
            )
        body = (
            to_page(task, records)
            if chosen == "html"
            else "".join(map(WRITERS[task][chosen], records))
        )
        return Response(
            body,
            mimetype="text/plain",
            headers={"Content-Disposition": f"attachment; filename={task}.{chosen}"},
        )

    @app.get("/api/models")
    def list_models() -> dict[str, list[str]]:
        return models.by_task

    @app.post("/api/<any(segment, parse, subevents):task>")
    def analyse(task: str) -> Any:
        try:
            document = from_record(
                load_json(request.get_data().decode("utf-8-sig")),
                request.args.get("lines", "auto"),
                request.args.get("language"),
            )
            name = request.args.get("model") or choose_model(task, document.language)
            predictor = models.get(name, task)
            result = predictor.predict_json(document)
        except UnicodeDecodeError:
            return {"error": "expected JSON in UTF-8"}, 400
        except ValueError as error:
            return {"error": str(error)}, 400
        warning = mismatch(name, predictor, document)
        headers = {"Warning": f"299 - {json.dumps(warning)}"} if warning else {}
        return Response(predictor.dump_line(result), mimetype="application/json", headers=headers)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Any:
        is_large = isinstance(error, RequestEntityTooLarge)
        message = (
            f"a request may have {MAX_REQUEST_BYTES:,} bytes" if is_large else error.description
        )
        return {"error": message} if request.path != "/" else form_page(error=message), error.code

    return app


@Subcommand.register("serve")
class Serve(Command):
    """Serve a page and a JSON API on 127.0.0.1."""

    example = "--port 8000 --model build/my_segmenter/model.tar.gz"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port")
        parser.add_argument("--model", action="append", default=[], help="an archive to offer too")

    def run(self, arguments: argparse.Namespace) -> None:
        if not (find_spec("flask") and find_spec("waitress")):
            raise InputError("serve needs two more packages: pip install flask waitress")
        import waitress

        app = create_app(arguments.model, arguments.cuda_device)
        # One request at a time: a model already uses every core.
        server = waitress.create_server(
            app,
            host="127.0.0.1",
            port=arguments.port,
            threads=1,
            max_request_body_size=4 * MAX_REQUEST_BYTES,
        )
        # There is nothing to save, and waitress would wait for a model that is at work.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: os._exit(0))
        print(
            f"Serving on http://127.0.0.1:{server.effective_port} (Ctrl+C stops)", file=sys.stderr
        )
        server.run()
