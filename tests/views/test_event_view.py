"""The text of a document beside its event hierarchy."""

import pytest

from my_library.subevents.documents import Event
from my_library.subevents.hierarchy import Cluster, EventHierarchy, Passage

FILLER = ["Nothing at all is new in this part of the town. " * 4 + "It is so."] * 30
PARAGRAPHS = [
    "A storm hit the coast and tore down a <b>mast</b>, officials said.",
    *FILLER,
    "The gale flooded a school, a teacher told us. The museum opened.",
]
TEXT = "\n\n".join(PARAGRAPHS)
TYPES = {"said": "Reporting", "told": "Reporting"}
TRIGGERS = ["storm", "tore down", "said", "gale", "flooded", "told", "opened"]


def cluster(*ids, below=()):
    return Cluster(list(ids), list(below))


FOREST = [
    cluster("said"),
    cluster("storm", "gale", below=map(cluster, ["tore down", "flooded", "told"])),
    cluster("opened"),
]


def record(text=TEXT, triggers=TRIGGERS, forest=FOREST, has_types=True):
    """An event's id is its trigger."""
    events = [
        Event(each, at, at + len(each), each, TYPES.get(each, "Occurrence") if has_types else None)
        for each in triggers
        for at in [text.index(each)]
    ]
    return EventHierarchy(None, text, events, [], forest, [Passage(0, len(text))])


def names(page):
    return page.locator(".name:visible").all_inner_texts()


def test_paragraphs_are_kept_and_passages_numbered(draw):
    result, cut = record(), TEXT.index("The museum")
    result.segments = [Passage(0, cut - 1), Passage(cut, len(TEXT))]
    page = draw("subevents", [result])
    assert page.locator(".article p").all_inner_texts() == PARAGRAPHS
    assert page.locator(".article p:last-child .passage").get_attribute("data-number") == "2"


def test_a_wrapped_line_ends_no_paragraph(draw):
    text = "A storm hit the northern coast of the island and\nflooded a school.\n\nIt is over."
    page = draw("subevents", [record(text, ["storm"], [cluster("storm")])])
    assert page.locator(".article p").count() == 2


def test_unrelated_and_reporting_events_are_folded(draw):
    page = draw("subevents", [record()])
    assert names(page) == ["storm = gale", "tore down", "flooded"]
    page.get_by_label("1 unrelated").check()
    assert names(page)[3:] == ["opened"]
    page.get_by_label("2 reporting").check()
    assert names(page)[3:] == ["told", "said", "opened"]


def test_without_types_only_unrelated_events_are_folded(draw):
    page = draw("subevents", [record(has_types=False)])
    assert names(page) == ["storm = gale", "tore down", "flooded", "told"]
    assert page.locator(".folds label").all_inner_texts() == [" 2 unrelated"]
    assert page.locator(".type").count() == 0


def test_a_report_with_other_subevents_stays(draw):
    forest = [cluster("said", below=[cluster("storm")])]
    assert names(draw("subevents", [record(TEXT, ["storm", "said"], forest)])) == ["said", "storm"]


def test_events_without_any_hierarchy_are_listed(draw):
    triggers = ["storm", "said", "opened"]
    page = draw("subevents", [record(TEXT, triggers, list(map(cluster, triggers)))])
    assert names(page) == ["storm", "opened"] and page.is_visible(
        "text=No event is part of another"
    )


@pytest.mark.parametrize("size", [(1280, 720), (360, 640)], ids=["desktop", "phone"])
def test_either_side_finds_the_other_and_both_stay_in_sight(draw, expect, size):
    more = [f"act{number}x" for number in range(60)]
    forest = [cluster("storm", "gale", below=map(cluster, [*more, "flooded"]))]
    text = f"{TEXT}\n\n{' '.join(more)}."
    page = draw("subevents", [record(text, ["storm", "gale", "flooded", *more], forest)], *size)
    for clicked, mention, name in [
        (".name:text-is('flooded')", "flooded", "flooded"),
        ("mark:text-is('storm')", "storm", "storm = gale"),
        (".name:text-is('storm = gale')", "gale", "storm = gale"),
        ("mark:text-is('act59x')", "act59x", "act59x"),
        (".id:text-is('storm')", "storm", "storm = gale"),
    ]:
        page.click(clicked)
        for selector, expected in [("mark.current", mention), (".chosen .name", name)]:
            expect(page.locator(selector)).to_have_text(expected)
            expect(page.locator(selector)).to_be_in_viewport(ratio=0.9)
    assert page.locator("mark.below").count() == 61
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


def test_a_mention_unfolds_its_event(draw):
    page = draw("subevents", [record()])
    page.click("summary", position={"x": 4, "y": 10})
    assert names(page) == ["storm = gale"]
    page.press("mark:text-is('told')", "Enter")
    assert page.locator(".chosen .name:visible").all_inner_texts() == ["told"]


def test_overlapping_events_can_each_be_found(draw):
    triggers = ["tore down", "down a", "tore"]
    page = draw("subevents", [record(TEXT, triggers, list(map(cluster, triggers)))])
    for each in triggers:
        page.click(f".name:text-is('{each}')")
        assert "".join(page.locator("mark.current").all_text_contents()) == each
    assert page.locator(".article p").all_inner_texts() == PARAGRAPHS


def test_print_cuts_nothing_off(draw):
    page = draw("subevents", [record()], 700)
    page.emulate_media(media="print")
    is_whole = "all => all.every(each => each.scrollHeight <= each.clientHeight + 1)"
    assert page.locator(".events, .article, .branches").evaluate_all(is_whole)


def test_several_pictures_in_one_notebook(page):
    page.set_content(record()._repr_html_() * 2)
    page.locator(".name:text-is('storm = gale')").last.click()
    chosen = [
        each.locator("mark.current").all_inner_texts() for each in page.locator(".events").all()
    ]
    assert chosen == [[], ["storm"]]
