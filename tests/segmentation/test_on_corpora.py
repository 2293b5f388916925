"""The bundled segmenters on the real corpora. Each floor is within a point of the docs' figure."""

import re
from functools import cache

import pytest

import my_library
from benchmarks import segment_scores as scores
from benchmarks.common import f1, find, running_text
from benchmarks.segmenters import speech_corpora
from my_library.segmentation.spans import walk
from my_library.text.conllu import read_conllu
from tests.support import DATA, assert_case, assert_valid_trees, json_lines, needs_data

pytestmark = needs_data
load = cache(lambda code: my_library.load(f"{code}-segmenter"))


@pytest.mark.parametrize(
    ("code", "treebank", "clauses", "kinds", "sentences"),
    [
        ("de", "ud-german-gsd/de_gsd-ud-test.conllu", 81.8, 90.1, 87.5),
        ("en", "ud-english-ewt/en_ewt-ud-test.conllu", 76.2, 92.4, 87.5),
    ],
)
def test_clauses_and_sentences(code, treebank, clauses, kinds, sentences):
    trees = list(read_conllu(find(f"corpus:{treebank}")))
    texts = [each.surface()[0] for each in trees]
    counts, right_kinds = scores.clause_counts(scores.found_clauses(load(code), texts), trees)
    assert f1(counts) >= clauses and right_kinds >= kinds
    found = scores.flat_splitter(load(code))(running_text(trees))
    assert f1(scores.sentence_counts(found, texts)) >= sentences


@pytest.mark.parametrize(("code", "floor"), [("de", 86.3), ("en", 95.4)])
def test_speech(code, floor):
    excerpts, *_ = speech_corpora(code, "test").values()
    assert f1(scores.speech_counts(load(code), excerpts)) >= floor


def test_the_shared_cases():
    if not (path := DATA.parent / "cases" / "segmentation.jsonl").exists():
        pytest.skip("there are no cases beside the corpora")
    for case in json_lines(path.read_text(encoding="utf-8")):
        assert_case(load(case["lang"]), case)


def well_paired(paragraph):
    """The quotations of a paragraph whose marks of one style take turns to open and to close."""
    for pair in ("»«", "„“", "›‹", *["“”"] * ("„" not in paragraph)):
        marks = list(re.finditer(f"[{pair}]", paragraph))
        if "".join(mark[0] for mark in marks) == pair * (len(marks) // 2):
            yield from ((a.start(), b.end()) for a, b in zip(marks[::2], marks[1::2], strict=True))
    marks = list(re.finditer('"', paragraph))
    # A straight mark must also be spaced as an opening or a closing one.
    spaced = list(re.finditer(r'(?<!\S)"\w[^"]*(?<=\S)"(?!\w)', paragraph))
    if 2 * len(spaced) == len(marks):
        yield from (each.span() for each in spaced)


def test_every_book_is_covered_and_no_quotation_is_broken():
    patterns = ("gutenberg-*/*.txt", "refcor-kafka/*.txt", "eltec-tei/*.xml", "epub-alice/*.epub")
    books = [my_library.read(path)[0] for each in patterns for path in DATA.glob(each)]
    assert len(books) == 34
    num_quotations = 0
    for book in books:
        trees = load(book.language)(book)
        assert_valid_trees(book.text, trees, book.blocks)
        text = "".join(book.text[block.start : block.end] for block in book.blocks)
        assert len(text) > len(book.text) / 2 - 10_000
        # An edition of its own may credit its source in its front or back matter.
        blocks = book.blocks if book.source.endswith(".txt") else book.body
        assert all("Project Gutenberg" not in book.text[b.start : b.end] for b in blocks)
        segments = {(node.start, node.end) for node in walk(trees) if node.label == "SEG"}
        for _, offset, end, _ in book.blocks:
            for a, b in well_paired(paragraph := book.text[offset:end]):
                if re.search(r"[^\W_]", paragraph[a:b]):
                    num_quotations += 1
                    assert (offset + a, offset + b) in segments, paragraph[a:b]
    assert num_quotations > 12_000
