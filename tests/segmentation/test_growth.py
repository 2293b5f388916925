"""Twice the marks take twice the work. The work is counted in calls, which no load can change."""

import sys

import pytest

from my_library.segmentation.rules import apply_rules
from my_library.segmentation.spans import Paragraph
from my_library.text.long_quotes import surroundings_of_parts
from my_library.text.pairing import Surroundings
from my_library.text.readers import read_bytes
from tests.support import GERMAN


def leading_dashes(size):
    apply_rules(Paragraph(GERMAN.tokenize("— " * size + "Aus."), [], GERMAN))


def trailing_dashes(size):
    apply_rules(Paragraph(GERMAN.tokenize("Er — ging " + "— " * size), [], GERMAN))


def parts_with_lone_quotes(size):
    tokens = GERMAN.tokenize("Geh weg.« " * size)
    parts = [range(at, at + 4) for at in range(0, len(tokens), 4)]
    list(surroundings_of_parts(tokens, GERMAN, Surroundings(), parts))


def marked_paragraphs_in_one_element(size):
    body = "<said>Geh weg</said>, rief er.\n\n" * size
    read_bytes(f"<TEI><text><body><p>{body}</p></body></text></TEI>".encode(), "a.xml")


def count_calls(function, size):
    events = []
    sys.setprofile(lambda *_: events.append(None))
    try:
        function(size)
    finally:
        sys.setprofile(None)
    return len(events)


@pytest.mark.parametrize(
    "function",
    [leading_dashes, trailing_dashes, parts_with_lone_quotes, marked_paragraphs_in_one_element],
)
def test_work_is_linear(function):
    function(10)
    assert count_calls(function, 400) < 2.2 * count_calls(function, 200)
