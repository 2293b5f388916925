"""The report of a book, in a browser."""

import pytest

from my_library.text.readers import read_bytes
from my_library.views.books import Book

FILLER = "<p>Es taut. Der Wind kommt vom Meer, und die Boote liegen still im Hafen.</p>" * 60
DEEP = "Er sagte, dass er bleibe, weil der Mann, der dort wohnt, krank sei."
SPOKEN = "»Ich kenne die Frau, die dort wohnt«, sagte er, »seit Jahren.«"
NOVEL = f"""<TEI><teiHeader><fileDesc><titleStmt><title>&lt;b&gt;Ebbe</title>
<author>&lt;i&gt;Ahn</author></titleStmt></fileDesc></teiHeader><text>
<front><p>Für Anna, die weiß, dass es taut, wenn es regnet, weil es warm ist.</p></front><body>
<div type="chapter"><head>&lt;b&gt;Eins</head>{FILLER}<p>{SPOKEN} Gut.</p></div>
<div type="chapter"><head>Zwei</head>{FILLER}<p>Ja. {DEEP}</p>{FILLER}</div>
<div type="chapter"><p>Er las »Faust« (gern).</p>{FILLER}</div></body></text></TEI>"""


@pytest.fixture
def book(rules):
    (document,) = read_bytes(NOVEL.encode(), "a.xml")
    return Book(document, rules(document))


def shown(page):
    return page.locator("p.text > .S:visible").all_text_contents()


def test_title_contents_and_profile(draw, book, expect):
    page = draw("segment", [book])
    assert page.title() == page.inner_text("h1") == "<b>Ebbe"
    assert page.inner_text(".author") == "<i>Ahn"
    assert page.locator(".contents a").all_inner_texts() == ["<b>Eins", "Zwei", "Chapter 3"]
    first = page.locator(".contents tr").nth(2).locator("td").all_inner_texts()
    assert first[1:] == [str(60 * 14 + 12), "1%", "0.0", f"{100 / 9:.1f}"]
    page.click(".contents >> text=Chapter 3")
    expect(page.locator("h3", has_text="Chapter 3")).to_be_in_viewport()
    page.select_option(".jump", label="Zwei")
    expect(page.locator("h3", has_text="Zwei")).to_be_in_viewport()


@pytest.mark.parametrize("width", [1280, 360])
def test_a_deep_sentence_is_reached_even_through_a_filter(draw, book, expect, width):
    page = draw("segment", [book], width)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.select_option("[name=kind]", "quoted")
    assert page.locator(".deepest a").all_inner_texts() == [DEEP]
    page.click(".deepest a")
    expect(page.locator(":target")).to_have_text(DEEP)
    expect(page.locator(":target")).to_be_in_viewport()


def test_the_filter(draw, book):
    page = draw("segment", [book])
    everything = shown(page)
    page.select_option("[name=kind]", "relative")
    assert shown(page) == [SPOKEN, DEEP] and page.locator("h3:visible").count() == 2
    page.select_option("[name=voice]", "speech")
    assert shown(page) == [SPOKEN] and page.inner_text("output") == "1 sentence"
    page.select_option("[name=depth]", "2")
    assert shown(page) == [] and page.inner_text("output") == "0 sentences"
    page.select_option("[name=voice]", "narration")
    assert shown(page) == [DEEP]
    for name in ("kind", "depth", "voice"):
        page.select_option(f"[name={name}]", "")
    assert shown(page) == everything


def test_the_legend_has_every_colour(draw, book):
    page = draw("segment", [book])
    script = "all => all.map(each => getComputedStyle(each).backgroundColor)"
    legend, used = (page.eval_on_selector_all(f"{at} .SEG", script) for at in (".legend", ".text"))
    assert len(set(legend)) == 7 and set(used) <= set(legend) and len(set(used)) == 6


def test_resumed_speech_shows_its_partner(draw, book):
    page = draw("segment", [book])
    page.hover(".S:has(> a)")
    parts = ["Ich kenne die Frau, die dort wohnt", "seit Jahren."]
    assert page.locator(".partner").all_text_contents() == parts


def test_several_books_have_an_index_and_ids_of_their_own(draw, book):
    page = draw("segment", [book, Book(book.document, []), book])
    ids = page.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
    links = page.eval_on_selector_all("nav a, .text a", "all => all.map(a => a.hash.slice(1))")
    assert len(ids) == len(set(ids)) and set(links) <= set(ids)
    assert page.locator(".books a").count() == 2


def test_a_book_without_sentences_says_so(draw, book):
    assert "nothing to show" in draw("segment", [Book(book.document, [])]).inner_text("body")
