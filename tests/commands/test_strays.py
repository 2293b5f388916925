"""An input folder may hold the results of earlier runs, and metadata."""

import sys
from pathlib import Path

import pytest

RULES = ("--model", "en-rules")
PARSE = ("parse", "books", "--model", "en-parser-fast")


@pytest.fixture(autouse=True)
def books(in_tmp_path):
    Path("books/ahn").mkdir(parents=True)
    Path("books/ahn/a b.txt").write_text("It rained.")


@pytest.mark.parametrize(
    "run",
    [
        ("segment", "books", *RULES, "-o", "books/all.jsonl"),
        ("segment", "books", *RULES, "--format=html", "-o", "books/all.html"),
        ("segment", "books", *RULES, "--format=tei", "-o", "books/all.xml"),
        (*PARSE, "-o", "books/all.conllu"),
        (*PARSE, "--format=jsonl", "-o", "books/all.jsonl"),
    ],
)
def test_a_result_is_no_input(command, run):
    before = command("stylometry", "books", *RULES)[1], command("segment", "books", *RULES)[1]
    assert command(*run) == (0, "", "")
    first = Path(run[-1]).read_text()
    assert command(*run) == (0, "", "") and Path(run[-1]).read_text() == first
    assert command("stylometry", "books", *RULES)[:2] == (0, before[0])
    status, out, err = command("segment", "books", *RULES)
    assert (status, out) == (0, before[1]) and f"skipped {run[-1]}" in err


def test_trees_are_read_if_they_are_named_or_alone(command):
    command(*PARSE, "-o", "books/all.conllu")
    assert command("segment", "books", "books/all.conllu", *RULES)[1].count("\n") == 2
    Path("books/ahn/a b.txt").unlink()
    assert command("segment", "books", *RULES)[1].count("\n") == 1


def test_a_users_own_page_is_never_the_output(command):
    Path("books/b.html").write_text("<p>It snowed.")
    status, _, err = command("segment", "books", *RULES, "--format=html", "-o", "books/b.html")
    assert status == 1 and "is an input" in err


def test_metadata_beside_a_text_is_skipped(command):
    Path("books/meta.json").write_text('{"year": 1900}')
    Path("books/mets.xml").write_text("<mets><note>1900</note></mets>")
    status, out, err = command("segment", "books", *RULES, "--format=sentences")
    assert (status, out) == (0, "It rained.\n") and "skipped books/meta.json and 1 more" in err
    Path("books/ahn/a b.txt").unlink()
    assert command("segment", "books", *RULES)[0] == 1


def test_standard_output_is_no_input(command, monkeypatch):
    with Path("books/z.txt").open("w", buffering=1) as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        command("segment", "books", *RULES, "--format=sentences")
    assert Path("books/z.txt").read_text() == "It rained.\n"
