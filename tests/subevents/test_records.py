"""Malformed events and relations get the same plain message, wherever they come in."""

import json

import pytest

from my_library import InputError
from my_library.commands.serve import create_app
from my_library.subevents import documents, predictor
from tests.support import ARTICLES, read_documents

EVENT = {"start": 2, "end": 7}
RECORD = {"text": "A flood came.", "events": [EVENT]}
LINK = {"source": "e1", "target": "e1", "label": "coref"}
MALFORMED = [
    *(({"events": each}, 'under "events"') for each in ([[2, 7]], [2], [None], 2, "ab", EVENT)),
    *(({"relations": each}, 'under "relations"') for each in ([["e1", "e1"]], 2, "ab", LINK)),
    *(
        ({"events": [each]}, "event 1 needs whole numbers")
        for each in ({}, {"start": 2}, EVENT | {"end": True}, EVENT | {"end": float("inf")})
    ),
    ({"events": [EVENT | {"text": 1}]}, "event 1 needs a string as its text"),
    ({"events": [EVENT | {"id": [1]}]}, "event 1 needs a string or a whole number as its id"),
    ({"events": [EVENT | {"type": [1]}]}, "event 1 needs a string or a whole number as its type"),
    ({"events": [EVENT | {"type": "\ud800"}]}, "surrogate"),
    ({"relations": [{}]}, "expected the label"),
    ({"relations": [LINK | {"label": []}]}, "expected the label"),
    ({"relations": [{"label": "coref"}]}, "relation 1 needs a string or a whole number"),
    ({"events": [EVENT | {"id": "\ud800"}]}, "surrogate"),
    ({"source": "\udcfc"}, "surrogate"),
    ({"text": "A flood \ud800"}, "surrogate"),
]


@pytest.fixture(scope="module")
def client(trained):
    return create_app([str(trained("subevents"))]).test_client()


@pytest.mark.parametrize(("changes", "message"), MALFORMED)
def test_malformed_records(command, client, subevents, trained, tmp_path, changes, message):
    record, model = RECORD | changes, trained("subevents")
    with pytest.raises(InputError, match=message):
        subevents.predict_json(record)
    answer = client.post("/api/subevents", json=record, query_string={"model": model})
    assert answer.status_code == 400 and message in answer.json["error"]
    (path := tmp_path / "in.jsonl").write_text(f"\n{json.dumps(record)}\n")
    for arguments in (["subevents", path, "--model", model], ["predict", model, path]):
        status, _, err = command(*arguments)
        assert status == 1 and err.startswith(f"allennlp: {path}:2: ") and message in err


@pytest.mark.parametrize("events", [2, [2, 7], [(2, 7, 9)], [None]])
def test_malformed_spans_in_python(subevents, events):
    with pytest.raises(InputError, match="expected pairs of start and end"):
        subevents(RECORD["text"], events=events)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("7", "expected a JSON object"),
        ('["tokens"]', "expected a JSON object"),
        ("[" * 100_000, "too deep"),
        ('{"tokens": [["It"]], "events": [[0, 1]]}', "MAVEN-ERE"),
        ('{"tokens": [["\\ud800"]]}', "surrogate"),
    ],
    ids=range(5),
)
def test_malformed_lines(tmp_path, line, message):
    (path := tmp_path / "in.jsonl").write_text(line)
    with pytest.raises(InputError, match=f"in.jsonl:1: .*{message}"):
        list(read_documents(path))


@pytest.mark.parametrize(
    ("module", "limit"), [(predictor, "MAX_DOCUMENT_TOKENS"), (documents, "MAX_EVENTS")]
)
def test_a_limit_names_its_line(command, trained, tmp_path, monkeypatch, module, limit):
    (article,) = read_documents(ARTICLES / "flood.xml")
    records = [{"text": "Yes", "events": []}, {"text": article.text, "source": "a name"}]
    (path := tmp_path / "in.jsonl").write_text("\n\n".join(map(json.dumps, records)))
    monkeypatch.setattr(module, limit, 1)
    status, _, err = command("subevents", path, "--model", trained("subevents"))
    assert status == 1 and err.startswith(f"allennlp: {path}:3: the document has ")
