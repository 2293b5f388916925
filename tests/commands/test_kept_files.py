"""Only our own untouched result for the same input is ever replaced."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest
from allennlp.common.file_utils import open_whole
from PIL import Image, PngImagePlugin

from my_library.commands import folders
from tests.support import ROOT

OUTPUT, RECEIPT = Path("o/x.txt.sentences"), Path("o/.finished/x.txt.sentences")
PLOT = Path("plots/words_per_sentence.png")


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    monkeypatch.chdir(project)
    for name, text in {"a/x.txt": "Es taut.", "b/x.txt": "Es friert sehr."}.items():
        Path(name).parent.mkdir()
        Path(name).write_text(text)


@pytest.fixture
def segment(command):
    options = ["--model", "rules", "--format", "sentences"]
    return lambda name, *output: command("segment", name, *options, *output or ["--output-dir=o"])


@pytest.fixture
def plot(command):
    return lambda *names: command("stylometry", *names, "--model", "rules", "--plots", "plots")


def assert_kept(path, run, reason):
    before = path.read_bytes()
    status, _, err = run()
    assert (status, path.read_bytes()) == (1, before)
    assert f"{path} is kept" in err and reason in err


def write_first_version():
    """The folder as version 0.1.0 leaves it."""
    RECEIPT.parent.mkdir(parents=True)
    OUTPUT.write_text("Es taut.\n")
    files = [ROOT / "my_library/pretrained/rules.tar.gz", Path("a/x.txt"), OUTPUT]
    model, source, result = (hashlib.sha256(each.read_bytes()).hexdigest() for each in files)
    options = '{"cuda_device": -1, "mixed_precision": false}'
    facts = ["0.1.0", options, model, "a/x.txt", source, result]
    RECEIPT.write_text(hashlib.sha256(ascii(facts).encode()).hexdigest())


def test_the_result_for_another_input_is_kept(segment, monkeypatch):
    segment("a")
    Path("b/y.txt").write_text("Ja.")
    assert_kept(OUTPUT, lambda: segment("b"), "another input")
    assert Path("o/y.txt.sentences").read_text() == "Ja.\n"
    monkeypatch.chdir("a")
    Path("x.txt").write_text("Nein.")
    assert segment("x.txt", "--output-dir=../o")[0] == 0
    monkeypatch.chdir("../b")
    assert_kept(".." / OUTPUT, lambda: segment("x.txt", "--output-dir=../o"), "another input")


def test_the_result_of_another_command_is_kept(command):
    Path("a/x.txt").write_text("It rained.")
    command("segment", "a", "--model", "en-rules", "--output-dir=o")
    parse = ("parse", "a", "--model=en-parser-fast", "--format=jsonl", "--output-dir=o")
    assert_kept(Path("o/x.txt.jsonl"), lambda: command(*parse), "or command")


def test_a_corrected_result_is_kept_until_it_is_deleted(segment):
    segment("a")
    OUTPUT.write_text("corrected")
    assert_kept(OUTPUT, lambda: segment("a"), "was changed")
    Path("a/x.txt").write_text("Es schneit.")
    assert_kept(OUTPUT, lambda: segment("a"), "was changed")
    OUTPUT.unlink()
    assert (segment("a")[0], OUTPUT.read_text()) == (0, "Es schneit.\n")


def test_a_file_that_we_never_wrote_is_kept(segment):
    OUTPUT.parent.mkdir()
    OUTPUT.write_text("mine")
    for _ in range(2):
        assert_kept(OUTPUT, lambda: segment("a"), "no receipt")


def test_inputs_and_outputs_may_move_together(segment, tmp_path, monkeypatch):
    segment("a")
    monkeypatch.chdir(shutil.copytree(Path.cwd(), tmp_path / "copy"))
    Path("a/x.txt").write_text("Es schneit.")
    assert (segment("a")[0], OUTPUT.read_text()) == (0, "Es schneit.\n")


@pytest.mark.parametrize("is_written", [False, True])
def test_a_run_that_is_killed_between_a_result_and_its_receipt(segment, monkeypatch, is_written):
    def claim_and_die(*arguments):
        claim(*arguments)
        if is_written:
            OUTPUT.write_text("Es schneit.\n")
        raise OSError

    segment("a")
    claim = folders._Output.claim
    Path("a/x.txt").write_text("Es schneit.")
    with monkeypatch.context() as patch:
        patch.setattr(folders._Output, "claim", claim_and_die)
        assert segment("a")[0] == 1
    Path("a/x.txt").write_text("Es hagelt.")
    assert (segment("a")[0], OUTPUT.read_text()) == (0, "Es hagelt.\n")


@pytest.mark.parametrize("is_emptied", [False, True])
def test_a_folder_of_the_first_version_is_carried_on(segment, is_emptied):
    write_first_version()
    if is_emptied:  # as after a kill
        RECEIPT.write_text("")
    assert segment("a") == (0, "", "")
    assert_kept(OUTPUT, lambda: segment("b"), "another input")
    Path("a/x.txt").write_text("Es schneit.")
    assert (segment("a")[0], OUTPUT.read_text()) == (0, "Es schneit.\n")


def test_a_folder_of_the_first_version_loses_nothing(segment):
    write_first_version()
    assert_kept(OUTPUT, lambda: segment("b"), "no receipt")
    OUTPUT.write_text("corrected")
    assert_kept(OUTPUT, lambda: segment("a"), "no receipt")


def test_an_incomplete_output_replaces_nothing(segment):
    Path("a/bad.txt").write_bytes(b"\0")
    for name in ("out.txt", "out.incomplete.txt"):
        Path(name).write_text("mine")
    assert "out.incomplete-2.txt" in segment("a", "-o", "out.txt")[2]
    assert Path("out.incomplete.txt").read_text() == "mine"
    assert Path("out.incomplete-2.txt").read_text() == "Es taut.\n"


def test_plots_are_replaced_only_by_those_that_cover_their_inputs(plot):
    plot("a")
    first = PLOT.read_bytes()
    assert_kept(PLOT, lambda: plot("b"), "another input")
    assert plot("a", "b")[0] == 0 and PLOT.read_bytes() != first
    Path("b/x.txt").write_bytes(b"\0")
    assert_kept(PLOT, lambda: plot("a", "b"), "words_per_sentence.incomplete.png")


def test_a_changed_or_foreign_plot_is_kept(plot):
    plot("a")
    with Image.open(PLOT) as image:
        (notes := PngImagePlugin.PngInfo()).add_text("Receipt", image.info["Receipt"])
        image.putpixel((0, 0), (1, 2, 3))
        image.save(PLOT, pnginfo=notes)
    assert_kept(PLOT, lambda: plot("a"), "was changed")
    PLOT.write_text("mine")
    assert_kept(PLOT, lambda: plot("a"), "no receipt")


def test_partial_files_of_killed_runs_are_removed(segment, plot):
    segment("a")
    stale = ["o/old/.y.txt.jsonl.123.partial", "o/.finished/.z.txt.html.0a1b2c3d.partial"]
    stale += [f"o/.{'y' * 55}.0a1b2c3d.partial"]
    stale += ["plots/.mean_depth.partial", "plots/.mean_depth.incomplete.png.0a1b2c3d.partial"]
    for path in map(Path, [*stale, "o/.notes.1.partial"]):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    with open_whole("o/live.txt.jsonl") as live:
        assert segment("a")[0] == plot("a")[0] == 0
        live.write("whole")
    assert list(map(os.fspath, Path().rglob("*.partial"))) == ["o/.notes.1.partial"]
    assert Path("o/live.txt.jsonl").read_text() == "whole"
