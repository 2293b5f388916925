"""Helpers that several test files share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import strategies as st

from my_library.configs import load_language
from my_library.segmentation.brackets import to_brackets
from my_library.segmentation.spans import KINDS, MAX_DEPTH, walk
from my_library.subevents.records import with_events
from my_library.text.readers import read

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
STORY = FIXTURES / "segmentation" / "story.txt"
TREEBANK = FIXTURES / "parsing" / "tiny.conllu"
ARTICLES = FIXTURES / "subevents" / "corpus"
BIN = Path(sys.executable).parent
DATA = Path(os.environ.get("MY_LIBRARY_DATA", ""))
GERMAN, ENGLISH = map(load_language, ("de", "en"))

needs_data = pytest.mark.skipif(
    not os.environ.get("MY_LIBRARY_DATA"), reason="needs MY_LIBRARY_DATA"
)

# Any Unicode, and text that is dense with the marks that matter.
_PIECES = [
    *"»«„“\"'()[].,;:!?–-",
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
    "Er",
    "dass",
    "die",
    "kam",
    "3",
    "Dr.",
]
texts = st.text() | st.lists(st.sampled_from(_PIECES), max_size=60).map("".join)


def run(program, *arguments, check=True, **options):
    done = subprocess.run(
        [BIN / program, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert not check or done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def allennlp(*arguments, **options):
    return run("allennlp", *arguments, **options)


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def read_documents(path):
    return list(map(with_events, read(path)))


def outline(trees):
    """Trees in brackets, without the labels of the leaves."""

    def draw(node):
        if node.text is not None:
            return to_brackets(node)[3:-1]
        return f"({node.label} {' '.join(map(draw, node.children))})"

    return " ".join(map(draw, trees))


def sketch(trees):
    """Trees with { } for an S, ^ if it continues one, and [kind ] for a SEG."""

    def draw(node):
        inner = " ".join(map(draw, node.children))
        if node.label == "S":
            return "{" + "^" * (node.continues is not None) + inner + "}"
        return f"[{node.kind} {inner}]" if node.children else node.form

    return " ".join(map(draw, trees))


def assert_valid_trees(text, trees, blocks=None):
    """The trees follow the scheme, and their leaves cover each non-space character once."""
    leaves = [leaf for tree in trees for leaf in tree.leaves()]
    assert all(leaf.text == text[leaf.start : leaf.end] for leaf in leaves)
    covered = [
        at for leaf in leaves for at in range(leaf.start, leaf.end) if not text[at].isspace()
    ]
    spans = [range(b.start, b.end) for b in blocks] if blocks else [range(len(text))]
    assert covered == [at for span in spans for at in span if not text[at].isspace()]
    for tree in trees:
        assert tree.label == "S" and tree.depth <= MAX_DEPTH
        for node in tree.walk():
            assert bool(node.children) == (node.label in ("S", "SEG"))
            assert node.kind in (KINDS if node.label == "SEG" else [None])
            assert node.kind != "speech" or any(child.label == "S" for child in node.children)
            if node.children:
                assert (node.start, node.end) == (node.children[0].start, node.children[-1].end)
                assert node.label == "SEG" or all(child.label != "S" for child in node.children)


def assert_case(segmenter, case):
    """``embedded`` and ``segments`` are some of the inner S and SEG, without edge punctuation."""
    text = case["text"]
    trees = segmenter(text)
    assert [text[tree.start : tree.end] for tree in trees] == case["sentences"]
    found = {"S": {}, "SEG": {}}
    for node in (node for tree in trees for node in walk(tree.children) if node.children):
        words = [leaf for leaf in node.leaves() if leaf.label == "W"]
        found[node.label][text[words[0].start : words[-1].end]] = node.kind
    assert set(case["embedded"]) <= found["S"].keys()
    assert set(case["segments"]) <= found["SEG"].keys()
    assert case.get("kinds", {}).items() <= found["SEG"].items()
    # German sets off every clause, so a plain case there has no SEG at all.
    is_plain = not case["embedded"] + case["segments"] and set('"»„([').isdisjoint(text)
    assert not is_plain or case["lang"] != "de" or not found["SEG"]


def assert_one_tree(heads):
    assert heads.count(0) == 1
    for word in range(1, len(heads) + 1):
        for _ in heads:
            word = word and heads[word - 1]
        assert word == 0


def udeval(gold, system):
    """The F1 column of the official scorer's table."""
    rows = [line.split("|") for line in run("udeval", "-v", gold, system).stdout.splitlines()[2:]]
    return {row[0].strip().lower(): float(row[3]) for row in rows}
