"""The pages in headless Chromium, which must be on the PATH."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from my_library.subevents.documents import Event
from my_library.subevents.hierarchy import Cluster, EventHierarchy
from my_library.views.formats import to_dot
from tests.support import BIN, ROOT

MARKUP = '<img src=x onerror="alert(1)"> </textarea><script>alert(1)</script> &amp; {{ 1 }}'
TEXT = f"»Morgen«, sagte er, »kommt die Flut.« Sie las {MARKUP} und sagte, dass es regnet."


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    yield page
    assert page.locator("script, img[onerror]").count() == 0
    assert all(url.startswith(("file:", "data:", "http://127.0.0.1:")) for url in requests)
    page.close()


@pytest.fixture
def show(page, command, tmp_path):
    def open_page(task, *options):
        (folder := tmp_path / "<b>").mkdir()
        (folder / "<i>.txt").write_text(TEXT)
        assert (
            command(task, folder, "--format", "html", "-o", tmp_path / "out.html", *options)[0] == 0
        )
        page.goto((tmp_path / "out.html").as_uri())
        assert page.locator("b, i").count() == 0
        return page

    return open_page


def test_segments(show):
    page = show("segment", "--model", "rules")
    assert page.locator("p.text").text_content().replace("↩ ", "").strip() == TEXT
    page.locator("p.text a").click()
    assert page.locator(":target").text_content() == "Morgen"


def test_arcs(show, trained):
    page = show("parse", "--model", trained("parser"), "--split", "all", "--segmenter", "rules")
    assert MARKUP in " ".join(page.locator("figcaption").all_text_contents())
    assert (
        page.locator("g.arc").count()
        == page.locator("text.tag").count()
        > page.locator("g.relinked").count()
        > 0
    )


def test_events(show, trained):
    page = show("subevents", "--model", trained("subevents"))
    assert page.locator("mark").count() == page.locator("li a").count() > 0
    page.evaluate("document.querySelectorAll('sub').forEach(each => each.remove())")
    assert " ".join(page.locator(".passage").all_text_contents()) == TEXT


def test_stylometry(show):
    page = show("stylometry")
    assert page.locator("td").all_text_contents()[:2] == ["<b>", "<i>"]
    assert page.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 4


def test_the_served_page(page):
    with subprocess.Popen(
        [BIN / "allennlp", "serve", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            page.goto(re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0])
            page.fill("textarea", TEXT)
            page.select_option("select", "rules")
            page.click("text=Analyse")
            assert page.locator("p.text .speech").first.text_content() == "»Morgen«"
            assert page.input_value("textarea") == TEXT
            with page.expect_download() as download:
                page.click("button[value=brackets]")
            assert download.value.path().read_text().startswith("(S (SEG (C ») (S (W Morgen))")
        finally:
            server.terminate()


def test_records_draw_themselves(rules, parser, subevents):
    text = (ROOT / "examples" / "story.txt").read_text()
    assert rules(text)._repr_html_().count('<p class="text">') == 2
    assert rules(text)[0]._repr_html_().count('<p class="text">') == 1
    assert parser(text)[0]._repr_html_().count("<svg") == 1
    assert "<mark" in subevents(text, events=[(5, 10)])._repr_html_()


def test_text_stays_text_in_dot():
    events = [Event('a"', 0, 1, 'x\\"];'), Event("b", 2, 3, "&lt;\nz")]
    result = EventHierarchy(None, "", events, [], [Cluster(['a"'], [Cluster(["b"], [])])], [])
    assert to_dot(result).splitlines()[2:5] == [
        r'  "a\"" [label="x\\\"];"];',
        r'  "a\"" -> "b";',
        '  "b" [label="&amp;lt; z"];',
    ]
