"""The measures, their intervals, and the tutorial that uses them."""

import csv
import io
import os
import re
import subprocess
from pathlib import Path

import numpy
import pytest
from hypothesis import given

from my_library.segmentation.counts import COLUMNS, count_paragraph, count_trees
from my_library.segmentation.intervals import ratio_interval
from my_library.segmentation.stylometry import MEASURES, Chapter, CountedWork, to_profiles
from tests.support import BIN, DATA, ROOT, needs_data, texts

# 11 words of narration in two sentences, and 11 of speech in two.
STORY = (
    "Er las »Faust«, weil es taute. "
    "Der Mann, der fror, rief: »Ich weiß, dass sie kommt, wenn es taut. Komm doch her.«"
)
RATE = "clauses_per_100_words"


@pytest.fixture
def measure(command, in_tmp_path):
    def rows(works, *options):
        for name, text in works.items():
            Path("books", name).parent.mkdir(parents=True, exist_ok=True)
            Path("books", name).write_text(text)
        status, out, err = command("stylometry", "books", "--model", "rules", *options)
        assert status == 0, err
        return list(csv.DictReader(io.StringIO(out)))

    return rows


def test_clauses_are_counted_by_kind_and_voice(measure):
    row, _ = measure({"ahn/a.txt": STORY})
    expected = {
        "speech_share": 1 / 2,
        "segments_per_sentence": 6 / 2,
        "mean_depth": (1 + 3) / 2,
        RATE: 400 / 22,
        f"narration_{RATE}": 200 / 11,
        f"speech_{RATE}": 200 / 11,
        f"adverbial_{RATE}": 200 / 22,
        f"narration_relative_{RATE}": 100 / 11,
        f"speech_relative_{RATE}": 0,
        f"speech_complement_{RATE}": 100 / 11,
        "clause_depth": (1 + 1 + 2 + 0) / 4,
        "narration_clause_depth": (1 + 1) / 2,
        "speech_clause_depth": (2 + 0) / 2,
    }
    assert {key: float(row[key]) for key in expected} == pytest.approx(expected, abs=1e-3)


def test_what_cannot_be_measured_is_empty(measure):
    row, _ = measure({"ahn/a.txt": "Es taut."})
    assert (row[RATE], row["speech_share"]) == ("0.000", "0.000")
    assert row[f"speech_{RATE}"] == row[f"{RATE}_low"] == row["interval_basis"] == ""
    row, *_ = measure({"ahn/a.txt": "»Es taut, weil es regnet.«"})
    assert (row["narration_clause_depth"], row["clause_depth"]) == ("", "1.000")


def test_chapters_count_only_their_running_text(measure):
    novel = f"""<TEI><text><front><p>Für Anna, die las.</p></front><body>
    <div type="chapter"><head>=Eins</head><p>{STORY}<note>So steht es da.</note></p></div>
    <div type="chapter"><head>Leer</head><p>* * *</p></div>
    <div type="chapter"><head>Drei</head><lg><l>Es taut.</l></lg></div>
    <div type="afterword"><p>Er starb, als es taute.</p></div></body></text></TEI>"""
    rows = measure({"ahn/a.xml": novel}, "--by", "chapter", "--plots", "plots")
    assert [(each["chapter"], each["heading"], each["words"]) for each in rows] == [
        ("1", "'=Eins", "22"),
        ("3", "Drei", "2"),
    ]
    assert len(list(Path("plots").glob("*_by_chapter.png"))) == 3
    assert measure({})[0]["words"] == "24"


@given(text=texts)
def test_a_report_counts_as_stylometry_does(rules, text):
    for each in rules.paragraphs([f"{text} {STORY}"], warns=False):
        assert count_trees(each.trees()) == count_paragraph(each.paragraph)


@pytest.mark.parametrize("clusters", [4, 10, 30])
@pytest.mark.parametrize("is_share", [False, True])
def test_intervals_hold_the_truth_although_chapters_differ(clusters, is_share):
    random, truth, hits, naive_hits = numpy.random.default_rng(0), 0.2, 0, 0
    for _ in range(500):
        sizes = random.integers(500, 4000, clusters)
        counts = random.binomial(sizes, random.beta(4, 16, clusters))
        low, high = ratio_interval(counts, sizes, is_share)
        hits += low < truth < high
        naive_hits += abs(counts.sum() - truth * sizes.sum()) < 1.96 * counts.sum() ** 0.5
    assert 0.92 < hits / 500 < 0.98 and naive_hits / 500 < 0.5


def test_intervals_stay_in_range_and_are_never_a_point():
    sizes = numpy.array([50, 60, 70, 80])
    low, high = ratio_interval(0 * sizes, sizes)
    assert low == pytest.approx(0) and high > 0
    low, high = ratio_interval(sizes, sizes, is_share=True)
    assert low < 1 and high == pytest.approx(1)
    assert ratio_interval(sizes, sizes * [1, 1, 0, 0]) is None


def test_intervals_rest_on_the_largest_parts():
    def work(author, chapters, paragraphs):
        counts = numpy.ones((paragraphs, len(COLUMNS)), int)
        return CountedWork(author, "w", [Chapter(n, "", counts) for n in range(chapters)])

    works = [work("a", 5, 30), work("a", 1, 6), *[work("b", 1, 3)] * 4]
    profiles = to_profiles(works, by_chapter=True)
    assert [each.basis for each in profiles] == [
        *("5 chapters", "6 passages", "6 chapters"),
        *("", "", "", "", "4 works"),
    ]
    assert profiles[0].chapters[0].basis == "10 passages"


def test_the_docs_name_every_measure():
    page = (ROOT / "docs/stylometry.md").read_text()
    plain = {re.sub("^(narration|speech)_(?!share)", "", name) for name in MEASURES}
    assert [name for name in plain if f"`{name}`" not in page] == []


@needs_data
def test_the_tutorial(tmp_path):
    for novel in (DATA / "eltec-tei").glob("ENG*.xml"):
        (tmp_path / novel.name).write_bytes(novel.read_bytes())
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S))
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")

    def rows(name):
        return list(csv.DictReader(io.StringIO((tmp_path / name).read_text())))

    rutherford, _, stretton, _ = rows("novels.csv")
    assert float(rutherford["speech_share_high"]) < float(stretton["speech_share_low"])
    chapters = [each for each in rows("chapters.csv") if each["author"] == "stretton"]
    assert len(chapters) == 23
    assert sum(int(each["words"]) for each in chapters) == int(stretton["words"])
    assert any(each["in_speech"] == "true" for each in rows("stretton.csv"))
    assert (tmp_path / "plots/speech_share_by_chapter.png").exists()
    assert "<h1>Fern&#39;s Hollow" in (tmp_path / "stretton.html").read_text()
