"""The bundled models on the real corpora. The floors lie a little below the figures in the docs."""

import json

import pytest

from tests.support import DATA, needs_data, run, udeval

pytestmark = needs_data

TREEBANKS = {
    "de": DATA / "ud-german-gsd" / "de_gsd-ud-test.conllu",
    "en": DATA / "ud-english-ewt" / "en_ewt-ud-test.conllu",
}


@pytest.mark.parametrize(
    ("model", "floor"),
    [
        ("de-parser", 0.853),
        ("de-parser-fast", 0.834),
        ("en-parser", 0.914),
        ("en-parser-fast", 0.866),
    ],
)
def test_parsers_on_their_test_sets(command, tmp_path, model, floor):
    treebank = TREEBANKS[model[:2]]
    las = json.loads(command("evaluate", model, treebank)[1])["las"]
    command(
        "parse",
        treebank,
        "--model",
        model,
        "--split",
        "off",
        "-o",
        output := tmp_path / "out.conllu",
    )
    assert las >= floor and 100 * las == pytest.approx(udeval(treebank, output)["las"], abs=0.02)
    assert "*** PASSED ***" in run("udvalidate", "--lang", model[:2], "--level", "2", output).stderr


def test_en_subevents_on_hieve(command):
    metrics = json.loads(command("evaluate", "en-subevents", "corpus:hieve/xml#test")[1])
    assert (
        metrics["f1"] >= 0.42 and metrics["trigger_f1"] >= 0.72 and metrics["violation_rate"] == 0
    )
