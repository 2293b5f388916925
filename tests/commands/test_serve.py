import pytest

from my_library.commands.serve import create_app
from my_library.commands.server.sources import MAX_TEXT_BYTES


@pytest.fixture(scope="module")
def client(trained):
    return create_app([str(trained(name)) for name in ("pcfg", "subevents")]).test_client()


def test_api_gives_what_predict_gives(client, segmenter):
    record = {"text": "Geh, wenn du kannst."}
    assert client.post("/api/segment", json=record).json == segmenter.predict_json(record)


def test_given_archives_are_offered_under_their_task(client, trained):
    models = client.get("/api/models").json
    assert (models["segment"][-1], models["subevents"][-1]) == (
        str(trained("pcfg")),
        str(trained("subevents")),
    )
    record = {"text": "A flood came.", "events": [{"start": 2, "end": 7}]}
    answer = client.post(
        "/api/subevents", json=record, query_string={"model": trained("subevents")}
    )
    assert answer.json["hierarchy"] == [{"events": ["e1"], "children": []}]


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/api/segment", "no json", 400, "expected JSON"),
        ("/api/segment", '{"text": 1}', 400, 'a string under "text"'),
        ("/api/segment?model=model.tar.gz", '{"text": ""}', 400, "expected one of the models"),
        ("/api/parse?model=rules", '{"text": ""}', 400, "expected one of the models de-parser"),
        ("/api/segment", " " * (MAX_TEXT_BYTES + 1), 413, "5,000,000 bytes"),
    ],
    ids=["no json", "no text", "a path as model", "wrong task", "too large"],
)
def test_refusals(client, path, body, status, message):
    answer = client.post(path, data=body)
    assert answer.status_code == status and message in answer.json["error"]


def test_other_host_names_are_refused(client):
    assert client.get("/api/models", headers={"Host": "elsewhere.test"}).status_code == 400


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://127.0.0.1:8000", 200),
        (None, 200),
        ("http://elsewhere.test", 403),
        ("http://127.0.0.1:8000.elsewhere.test", 403),
        ("http://127.0.0.1:8001", 403),
        ("http://127.0.0.1", 403),
        ("null", 403),
    ],
)
def test_only_the_own_page_and_other_programs_may_post(client, origin, status):
    options = {"base_url": "http://127.0.0.1:8000", "headers": {"Origin": origin} if origin else {}}
    options["headers"] |= {"Accept": "application/json"}
    form = client.post("/", data={"text": "Ja.", "task": "segment", "segment": "rules"}, **options)
    api = client.post("/api/segment?model=rules", json={"text": "Ja."}, **options)
    assert form.status_code == api.status_code == status
    assert client.post("/analyses/any/cancel", **options).status_code == max(status, 303)


@pytest.mark.parametrize(
    "body",
    [b"[" * 100_000, rb'{"text": "\ud800"}', b'{"text": "\xfc"}'],
    ids=["deep", "lone surrogate", "Latin-1"],
)
def test_unusable_json_gets_a_plain_message(client, body):
    answer = client.post("/api/segment?model=rules", data=body)
    assert answer.status_code == 400 and "codec" not in answer.json["error"]


def test_a_missing_gpu_stops_the_server_at_once(command):
    status, _, err = command("serve", "--port", "0", "--cuda-device", "99")
    assert (status, err.count("\n")) == (1, 1) and "GPU" in err
