"""The served page in a browser. Timeouts only keep a failure from hanging."""

import json
import re
import subprocess
from http.client import HTTPConnection
from threading import Event, Thread
from types import SimpleNamespace

import pytest
import torch
from waitress import wasyncore

from my_library.commands.serve import create_app, create_server
from my_library.commands.server import analyses, sources
from my_library.commands.server.analyses import Analysis
from my_library.commands.server.examples import EXAMPLES
from my_library.segmentation.predictor import SegmenterPredictor
from tests.support import BIN, FIXTURES
from tests.text import books

EVENTS = str(FIXTURES / "archives" / "v1" / "subevents.tar.gz")
FIRST, SECOND, SLOW = "Es taut.", "Wir gehen.", "Es dauert. Es dauert."
MARKUP = (
    '\nSie las <img src=x onerror="alert(1)"> </textarea><script>alert(1)</script> &amp; {{ 1 }}'
)


@pytest.fixture(scope="module")
def host():
    server = create_server(create_app([EVENTS]), 0)
    (thread := Thread(target=server.run, daemon=True)).start()
    yield f"127.0.0.1:{server.effective_port}"
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
    thread.join(60)


@pytest.fixture
def page(page, host):
    page.goto(f"http://{host}/")
    page.select_option("[name=segment]", "rules")
    return page


@pytest.fixture
def slow(monkeypatch):
    """With the text ``SLOW``, a model works on after its first sentence until it is let go."""
    model = SimpleNamespace(started=Event(), may_end=Event(), stopped=Event(), runs=0)
    stream = SegmenterPredictor.stream

    def stream_slowly(self, documents):
        model.runs += 1
        records = stream(self, documents)
        if documents[0].text == SLOW:
            yield next(records)
            model.started.set()
            try:
                while not model.may_end.wait(0.01):
                    torch.nn.Identity()(0)
            finally:
                model.stopped.set()
        yield from records

    monkeypatch.setattr(SegmenterPredictor, "stream", stream_slowly)
    yield model
    model.may_end.set()


@pytest.fixture
def shows(page, expect):
    def check(box, picture):
        expect(page.locator("p.text")).to_have_text(picture)
        expect(page.locator("textarea")).to_have_value(box)
        expect(page.locator("#stale")).to_be_visible(visible=box != picture)

    return check


def analyse(page, text):
    page.fill("textarea", text)
    with page.expect_navigation():
        page.click("button.primary")


def download(page, name="sentences"):
    with page.expect_download() as started:
        page.click(f".downloads >> text={name}")
    return started.value.path().read_text("utf-8")


def test_the_command_serves_the_page(page, shows):
    command = [BIN / "allennlp", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            page.goto(re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0])
            analyse(page, FIRST)
            shows(FIRST, FIRST)
        finally:
            server.terminate()
    page.fill("textarea", SECOND)
    page.click("button.primary")
    assert "does not answer" in page.inner_text("#error:not(:empty)")
    shows(SECOND, FIRST)


def test_a_download_is_what_is_shown(page, shows, slow):
    analyse(page, FIRST)
    shows(FIRST, FIRST)
    page.check("[value=parse]")
    assert page.is_visible("#stale") and download(page) == FIRST + "\n"
    page.check("[value=segment]")
    page.fill("textarea", SECOND)
    shows(SECOND, FIRST)
    assert download(page) == FIRST + "\n"
    analyse(page, SECOND)
    shows(SECOND, SECOND)
    page.go_back()
    assert download(page) == FIRST + "\n" and slow.runs == 2


def test_back_and_forward_show_each_text_above_its_picture(page, shows):
    analyse(page, FIRST)
    shows(FIRST, FIRST)
    page.select_option("[name=segment]", "en-rules")
    analyse(page, SECOND)
    shows(SECOND, SECOND)
    page.go_back()
    shows(FIRST, FIRST)
    assert page.input_value("[name=segment]") == "rules"
    page.go_forward()
    shows(SECOND, SECOND)


def test_reload_keeps_what_was_typed(page, shows, slow):
    page.locator("textarea").press_sequentially(FIRST)
    page.reload()
    assert [page.input_value(each) for each in ("textarea", "[name=segment]")] == [FIRST, "rules"]
    analyse(page, FIRST)
    shows(FIRST, FIRST)
    page.fill("textarea", SECOND)
    page.reload()
    shows(SECOND, FIRST)
    assert slow.runs == 1


def test_reload_keeps_the_task(page):
    page.check("[value=subevents]")
    page.reload()
    assert page.is_checked("[value=subevents]")


def test_a_forgotten_analysis_keeps_its_text(page, shows, expect, monkeypatch):
    analyse(page, FIRST)
    shows(FIRST, FIRST)
    monkeypatch.setattr(analyses.Analyses, "get", lambda *_: None)
    page.click(".downloads a")
    expect(page.locator("#error")).to_contain_text("no longer has")
    shows(FIRST, FIRST)
    page.reload()
    assert page.input_value("textarea") == FIRST and "no longer has" in page.inner_text("#error")


def test_a_long_analysis_shows_progress_and_blocks_nothing(page, host, shows, expect, slow):
    analyse(page, SLOW)
    expect(page.locator("#done")).to_contain_text("50%")
    answer = page.request.post(f"http://{host}/api/segment?model=rules", data={"text": FIRST})
    assert len(answer.json()["sentences"]) == 1
    page.reload()
    expect(page.locator("progress")).to_have_attribute("value", "50")
    slow.may_end.set()
    shows(SLOW, SLOW)
    assert slow.runs == 2


def test_cancel_stops_the_model_and_keeps_the_text(page, expect, slow):
    analyse(page, SLOW)
    assert slow.started.wait(60)
    page.click("text=Cancel")
    expect(page.get_by_text("The analysis was cancelled.")).to_be_visible()
    expect(page.locator("textarea")).to_have_value(SLOW)
    assert slow.stopped.wait(60)


def test_closing_the_tab_stops_the_model(page, expect, slow, monkeypatch):
    analyse(page, SLOW)
    expect(page.locator("#done")).to_contain_text("50%")
    monkeypatch.setattr(analyses, "SECONDS_UNWATCHED", 0)
    assert not slow.stopped.wait(0.2)
    page.close()
    assert slow.stopped.wait(60)


def test_a_program_that_hangs_up_stops_the_model(host, slow):
    connection = HTTPConnection(host)
    connection.request("POST", "/api/segment?model=rules", json.dumps({"text": SLOW}))
    assert slow.started.wait(60)
    connection.close()
    assert slow.stopped.wait(60)


def test_nothing_to_show_is_said(page, expect):
    page.fill("textarea", " \n\xa0")
    page.click("button.primary")
    expect(page.locator("#error")).to_contain_text("there is no text")
    page.check("[value=subevents]")
    page.select_option("[name=subevents]", EVENTS)
    analyse(page, '{"text": "The sky is blue.", "events": []}')
    expect(page.locator(".nested")).to_have_text(
        "No events were found in this text. The sky is blue."
    )


def test_a_text_is_measured_in_its_own_bytes_and_never_emptied(page, expect, monkeypatch):
    monkeypatch.setattr(Analysis, "run", lambda self, _: self.cancel())
    # Laying out megabytes would take the browser long.
    page.context.add_init_script(
        "document.adoptedStyleSheets = [new CSSStyleSheet()];"
        "document.adoptedStyleSheets[0].replaceSync('textarea { display: none !important }')"
    )
    page.reload()
    box, line = page.locator("textarea"), "»" * 49 + ",\n"
    box.evaluate("(box, line) => { box.value = line.repeat(50001) }", line)
    page.click("button.primary")
    expect(page.locator("#error")).to_contain_text(f"takes {sources.MAX_TEXT_BYTES:,}")
    assert box.evaluate("box => box.value.length") == 50001 * len(line)
    box.evaluate("(box, line) => { box.value = line.repeat(46000) }", line)
    with page.expect_navigation():
        page.click("button.primary")
    assert box.evaluate("box => box.value.length") == 46000 * len(line)


def test_an_opened_file_stays_open(page, shows, expect):
    page.fill("textarea", SECOND)
    book = {"name": "<b>ü.epub", "mimeType": "", "buffer": books.epub(f"<p>{FIRST}</p>")}
    page.set_input_files("[type=file]", book)
    expect(page.locator("p.text")).to_have_text(FIRST)
    expect(page.locator(".file strong")).to_have_text("<b>ü.epub")
    page.reload()
    page.select_option("[name=segment]", "en-rules")
    page.click("button.primary")
    expect(page.locator("#result")).to_contain_text("by en-rules")
    with page.expect_download() as started:
        page.click(".downloads >> text=jsonl")
    assert started.value.suggested_filename.endswith("ü.segment.jsonl")
    page.click(".file input")
    analyse(page, SECOND)
    shows(SECOND, SECOND)


def test_a_file_can_be_dropped(page, expect):
    files = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'a.md')); return d }",
        f"*{FIRST}*",
    )
    page.dispatch_event("textarea", "drop", {"dataTransfer": files})
    expect(page.locator("p.text")).to_have_text(FIRST)


@pytest.mark.parametrize("name", [name for name in EXAMPLES if EXAMPLES[name].task != "subevents"])
def test_an_example_takes_one_click_and_loses_no_text(page, expect, name):
    page.set_viewport_size({"width": 360, "height": 640})
    page.fill("textarea", FIRST)
    page.click(f"text={name}")
    expect(page.locator(".nested")).to_contain_text(EXAMPLES[name].text[-20:])
    expect(page.locator("textarea")).to_have_value(EXAMPLES[name].text)
    expect(page.locator("#result")).to_be_in_viewport()
    expect(page.locator(f"[value={EXAMPLES[name].task}]")).to_be_checked()
    expect(page.locator("#stale")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.go_back()
    expect(page.locator("textarea")).to_have_value(FIRST)


def test_text_stays_text(page, shows):
    analyse(page, MARKUP)
    shows(MARKUP, MARKUP)
