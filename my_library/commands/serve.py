"""``allennlp serve``: a page and a JSON API on this machine only."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

from allennlp.commands.subcommand import Subcommand

from my_library.commands.base import Command
from my_library.commands.server.api import add_api
from my_library.commands.server.models import Models
from my_library.commands.server.page import add_page
from my_library.commands.server.sources import MAX_FILE_BYTES, MAX_TEXT_BYTES
from my_library.errors import InputError

# Each open page that waits for an analysis holds one.
_THREADS = 16


def create_app(archives: Sequence[str] = (), cuda_device: int = -1) -> Any:
    from flask import Flask, request
    from werkzeug.exceptions import Forbidden, HTTPException, RequestEntityTooLarge

    models = Models(archives, cuda_device)
    app = Flask(__name__)
    # Other host names are refused, so that a web page cannot reach the server by DNS rebinding.
    app.config.update(MAX_CONTENT_LENGTH=MAX_TEXT_BYTES, TRUSTED_HOSTS=["127.0.0.1", "localhost"])

    @app.before_request
    def check_origin() -> None:
        """A browser lets any page post here, and says which it was. Other programs say nothing."""
        if request.origin not in (None, f"{request.scheme}://{request.host}"):
            raise Forbidden("requests from other web pages are refused")

    @app.after_request
    def protect(response: Any) -> Any:
        """Users' texts stay out of the browser's cache, and out of other pages' frames."""
        response.headers["Cache-Control"] = "no-store"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["X-Frame-Options"] = "DENY"
        return response

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Any:
        if isinstance(error, RequestEntityTooLarge):
            return {"error": f"a request may have {request.max_content_length:,} bytes"}, error.code
        return {"error": error.description}, error.code

    add_api(app, models)
    add_page(app, models)
    return app


def create_server(app: Any, port: int) -> Any:
    import waitress

    return waitress.create_server(
        app,
        host="127.0.0.1",
        port=port,
        threads=_THREADS,
        max_request_body_size=2 * MAX_FILE_BYTES,
        # Only by reading on does waitress learn that a client has gone.
        channel_request_lookahead=1,
    )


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
        server = create_server(create_app(arguments.model, arguments.cuda_device), arguments.port)
        # After each tensor operation, a short request waits this long for a busy Python thread.
        sys.setswitchinterval(0.0005)
        # There is nothing to save, and waitress would wait for a model that is at work.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: os._exit(0))
        print(
            f"Serving on http://127.0.0.1:{server.effective_port} (Ctrl+C stops)", file=sys.stderr
        )
        server.run()
