"""The JSON API."""

import json
from typing import Any

from my_library.commands.choice import choose_model, mismatch
from my_library.commands.server.models import Models
from my_library.commands.server.steps import Cancelled, after_each_step
from my_library.nn.predictor import from_record, load_json


def add_api(app: Any, models: Models) -> None:
    from flask import Response, request

    @app.get("/api/models")
    def list_models() -> dict[str, list[str]]:
        return models.by_task

    @app.post("/api/<any(segment, parse, subevents):task>")
    def predict(task: str) -> Any:
        is_gone = request.environ.get("waitress.client_disconnected", lambda: False)

        def check(*_: Any) -> None:
            if is_gone():
                raise Cancelled

        try:
            document = from_record(
                load_json(request.get_data().decode("utf-8-sig")),
                request.args.get("lines", "auto"),
                request.args.get("language"),
            )
            name = request.args.get("model") or choose_model(task, document.language)
            predictor = models.get(name, task)
            with after_each_step(check):
                result = predictor.predict_json(document)
        except Cancelled:
            return {"error": "the connection was closed"}, 400
        except UnicodeDecodeError:
            return {"error": "expected JSON in UTF-8"}, 400
        except ValueError as error:
            return {"error": str(error)}, 400
        warning = mismatch(name, predictor, document)
        headers = {"Warning": f"299 - {json.dumps(warning)}"} if warning else {}
        return Response(predictor.dump_line(result), mimetype="application/json", headers=headers)
