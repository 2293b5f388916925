"""Archives of every format version still open, and score what they scored when they were made."""

import json

import pytest

import my_library
from my_library.nn.migrations import FORMAT_VERSION
from tests.support import FIXTURES

FOLDER = FIXTURES / "archives"
EXPECTED = json.loads((FOLDER / "scores.json").read_text())


def test_every_version_has_its_archives():
    assert {name.partition("/")[0] for name in EXPECTED} == {
        f"v{n + 1}" for n in range(FORMAT_VERSION)
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_archive(command, name):
    data, metric, score = EXPECTED[name]
    assert json.loads(command("evaluate", FOLDER / name, data)[1])[metric] == pytest.approx(
        score, abs=1e-3
    )


RELEASED = json.loads((FOLDER / "v1" / "predictions.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", RELEASED["results"])
def test_version_1_gives_what_it_gave_when_it_was_released(name):
    """The text has words that today's lists and decoding treat in other ways."""
    options = {"segmenter": str(FOLDER / "v1" / "rules.tar.gz")} if name == "parser" else {}
    found = my_library.load(FOLDER / "v1" / f"{name}.tar.gz", **options).predict(RELEASED["text"])
    for sentence in found.get("sentences", []):
        nodes = [sentence]
        for node in nodes:
            nodes += node.get("children", [])
            node.pop("chapter", None)
            assert bool(node.pop("kind", None)) == (node.get("label") == "SEG")
    for event in found.get("events", []):
        assert event.pop("type") is None
    expected = RELEASED["results"][name]
    for ours, theirs in zip(found.get("relations", []), expected.get("relations", []), strict=True):
        assert ours["score"] == pytest.approx(theirs["score"], abs=0.002)
        ours["score"] = theirs["score"]
    assert found == expected
