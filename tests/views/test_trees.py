"""The dependency diagram."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from my_library.parsing.analysis import ParsedSentence, ParsedWord
from my_library.views.arcs import find_levels, lay_out_arcs

# Twelve clauses of five words. Each verb but the first hangs on the first.
HEADS = [each for at in range(0, 60, 5) for each in (at + 2, at + 3, 3 * bool(at), at + 5, at + 3)]
# The words that have a piece of a lit arc.
LIT = """name => {
  const paths = [...document.querySelectorAll(`path.${name}`)];
  return [...new Set(paths.map(each => each.closest(".word").querySelector(".form").textContent))];
}"""
# How far above its word each piece runs.
TOPS = """() => [...document.querySelectorAll("path.up")].map(each => Math.round(
  each.getBoundingClientRect().top - each.closest(".word").querySelector(".form").offsetTop
  - each.closest(".tree").getBoundingClientRect().top))"""


def sentence(heads, form="word{}"):
    words = [
        ParsedWord(
            at, form.format(at), f"<b>{at}", "X", "_", "Case=Dat|N=<i>", head, "dep", 0, 0, False
        )
        for at, head in enumerate(heads, start=1)
    ]
    return ParsedSentence(" ".join(word.form for word in words), words, None)


@st.composite
def trees(draw):
    order = draw(st.permutations(range(1, draw(st.integers(2, 14)))))
    heads = {word: draw(st.sampled_from(order[:at] or [0])) for at, word in enumerate(order)}
    return [heads[word] for word in sorted(heads)]


@given(trees())
def test_every_word_has_an_arc_and_no_lines_merge(heads):
    levels = find_levels(heads)
    for a, b in combinations(levels, 2):
        assert levels[a] != levels[b] or max(a) <= min(b) or max(b) <= min(a)
    cells = lay_out_arcs(sentence(heads))
    for cell in cells:
        end, _, _, _ = cell.path.split(" ")
        assert end.endswith("V-4")
        if head := cell.word.head:
            height = end.split(",")[1].partition("H")[0]
            left, right = sorted((head, cell.word.id))
            assert all(f"M0,{height}H100" in each.path for each in cells[left : right - 1])


@pytest.mark.parametrize(("width", "media"), [(1280, "screen"), (360, "screen"), (700, "print")])
def test_a_long_sentence_wraps(draw, width, media):
    page = draw("parse", [sentence(HEADS), sentence([0], "long" * 60)], width)
    page.emulate_media(media=media)
    edges = "all => Math.max(...all.map(each => each.getBoundingClientRect().right))"
    assert page.locator(".word, .form").evaluate_all(edges) <= width
    assert page.locator(".far").last.inner_text() == "← word3"


def test_both_ends_of_the_longest_arc_are_seen_together(draw, expect):
    page = draw("parse", [sentence(HEADS)])
    page.hover(".form:text-is('word58')")
    expect(page.locator(".head .form")).to_have_text("word3")
    for each in (".head", ".chosen", ".card p"):
        expect(page.locator(each)).to_be_in_viewport(ratio=1)
    assert page.evaluate(LIT, "up") == [f"word{at}" for at in range(3, 59)]
    tops = page.evaluate(TOPS)
    assert max(tops) - min(tops) <= 2


def test_a_word_shows_its_arcs_lemma_and_features(draw):
    page = draw("parse", [sentence(HEADS[:10])])
    page.hover(".form:text-is('word8')")
    assert page.evaluate(LIT, "down") == ["word7", "word8", "word9", "word10"]
    assert page.locator(".dependent .form").all_inner_texts() == ["word7", "word10"]
    card = ["word8", "dep of word3", "lemma <b>8", "X", "Case=Dat N=<i>"]
    assert page.locator(".card span").all_inner_texts() == card
    page.hover("figcaption")
    assert page.locator(".card, .up, .down, .chosen").count() == 0


def test_the_keyboard_walks_a_tree(draw):
    page, visited = draw("parse", [sentence(HEADS[:5])]), []
    page.focus(".show-details")
    for key in ("Tab", "ArrowUp", "ArrowUp", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
        visited.append(page.inner_text(".chosen .form"))
    assert visited == ["word1", "word2", "word3", "word4", "word3"]


def test_all_lemmas_can_be_printed(draw):
    page = draw("parse", [sentence([0])])
    page.check(".show-details")
    page.emulate_media(media="print")
    shown = page.locator(".word").evaluate("word => getComputedStyle(word, '::after').content")
    assert "<b>1" in shown and "Case=Dat" in shown


def test_several_pictures_in_one_notebook(page):
    pictures = [sentence([0, 1], "a{}"), sentence([2, 0], "broad{}")]
    notebook = "<style>body svg { max-width: 100%; height: auto }</style>"
    page.set_content(notebook + "".join(each._repr_html_() for each in pictures))
    page.hover(".form:text-is('broad1')")
    assert page.locator(".card").count() == 1 and page.evaluate(LIT, "up") == ["broad1", "broad2"]
    assert len(set(page.evaluate(TOPS))) == 1
