"""Archives of every format version still open, and score what they scored when they were made."""

import json

import pytest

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
