"""The pages that the commands save, and the pictures of records."""

import pytest

from my_library.subevents.documents import Event
from my_library.subevents.hierarchy import Cluster, EventHierarchy
from my_library.views.formats import to_dot
from my_library.views.pages import to_page
from tests.support import ROOT

MARKUP = '<img src=x onerror="alert(1)"> </textarea><script>alert(1)</script> &amp; {{ 1 }}'
TEXT = f"»Morgen«, sagte er, »kommt die Flut.« Sie las {MARKUP} und sagte, dass es regnet."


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
    assert page.locator("p.text").text_content() == TEXT
    page.locator("p.text a").click()
    assert page.locator(":target").text_content() == "Morgen"


def test_arcs(show, trained):
    page = show("parse", "--model", trained("parser"), "--split", "all", "--segmenter", "rules")
    assert MARKUP in " ".join(page.locator("figcaption").all_text_contents())
    assert (
        page.locator(".word path").count()
        == page.locator(".word .tag").count()
        > page.locator(".word.relinked").count()
        > 0
    )


def test_events(show, trained):
    page = show("subevents", "--model", trained("subevents"))
    assert page.locator("mark").count() == page.locator("li a.id").count() > 0
    assert " ".join(page.locator(".article p").all_text_contents()) == TEXT


def test_stylometry(show):
    page = show("stylometry")
    assert page.locator("td").all_text_contents()[:2] == ["<b>", "<i>"]
    assert page.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 7


@pytest.mark.parametrize("task", ["segment", "parse", "subevents"])
def test_an_empty_result_says_so(draw, task):
    page = draw(task, [])
    assert page.inner_text("body") == "There is nothing to show: the input has no text."


def test_a_page_runs_only_our_scripts(browser):
    page = browser.new_page()
    page.set_content(to_page("parse", []) + "<script>window.intruder = true</script>")
    assert page.evaluate("[window.nestedTrees, window.intruder]") == [True, None]
    page.close()


def test_records_draw_themselves(rules, parser, subevents):
    text = (ROOT / "examples" / "story.txt").read_text()
    assert rules(text)._repr_html_().count('<p class="text">') == 2
    assert rules(text)[0]._repr_html_().count('<p class="text">') == 1
    assert parser(text)[0]._repr_html_().count("<figure") == 1
    assert "<mark" in subevents(text, events=[(5, 10)])._repr_html_()


def test_text_stays_text_in_dot():
    events = [Event('a"', 0, 1, 'x\\"];'), Event("b", 2, 3, "&lt;\nz")]
    result = EventHierarchy(None, "", events, [], [Cluster(['a"'], [Cluster(["b"], [])])], [])
    assert to_dot(result).splitlines()[2:5] == [
        r'  "a\"" [label="x\\\"];"];',
        r'  "a\"" -> "b";',
        '  "b" [label="&amp;lt; z"];',
    ]
