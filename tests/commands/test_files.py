"""The subcommands as people use them: pipes, folders, bad files and output files."""

import csv
import io
import subprocess

import pytest

from tests.support import ARTICLES, BIN, FIXTURES, STORY, TREEBANK, allennlp, json_lines


@pytest.fixture
def folder(tmp_path):
    (books := tmp_path / "books").mkdir()
    (books / "a.txt").write_text("Es schneit.")
    (books / "b.txt").write_bytes(b"\0\1\2")
    (books / "c.TXT").write_text("Es taut.")
    return books


def test_json_lines_have_offsets_into_the_file(command):
    text, trees = STORY.read_text(), json_lines(command("segment", STORY)[1])
    assert list(trees[0]) == "source chapter paragraph depth label start end children".split()
    assert trees[0]["children"][0] == {"label": "W", "start": 0, "end": 3, "text": "Der"}
    assert {tree["source"] for tree in trees} == {str(STORY)}
    assert (text[trees[-1]["start"] :], trees[-1]["paragraph"]) == (
        "Da rief jemand: »Licht! Wir brauchen Licht.«\n",
        5,
    )


def test_standard_input_and_flat_sentences():
    done = allennlp(
        "segment", "-", "--format", "sentences", input="Er rief: »Halt an. Es\nbrennt.« Gut."
    )
    assert (done.stdout, done.stderr) == ("Er rief: »Halt an.\nEs brennt.«\nGut.\n", "")


def test_conllu_input(command):
    lines = command("segment", TREEBANK, "--format", "brackets", "--model", "rules")[1].splitlines()
    assert (
        lines[1] == "(S (SEG (W Wenn) (W es) (W regnet) (C ,)) (W bleiben) (W wir) (W hier) (C .))"
    )


def test_a_closed_pipe_is_quiet(tmp_path):
    (novel := tmp_path / "novel.txt").write_text(STORY.read_text() * 100)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([BIN / "allennlp", "segment", novel], **pipes) as process:
        assert process.stdout.readline().startswith(b"{")
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("task", "model"), [("segment", "rnng"), ("parse", "parser"), ("subevents", "subevents")]
)
def test_empty_input_gives_empty_output(command, trained, tmp_path, task, model):
    (tmp_path / "empty.txt").touch()
    assert command(task, tmp_path, "--model", trained(model)) == (0, "", "")


def test_a_bad_file_does_not_stop_the_others(command, folder):
    status, out, err = command("segment", folder, "--format", "sentences")
    assert (status, out) == (1, "Es schneit.\nEs taut.\n")
    assert err.startswith(f"allennlp: {folder / 'b.txt'}: not a text file") and err.count("\n") == 1


def test_a_failed_run_keeps_the_earlier_output(command, folder, tmp_path):
    (output := tmp_path / "out.txt").write_text("earlier")
    assert command("segment", folder / "b.txt", "-o", output)[0] == 1
    assert command("segment", folder, "-o", output, "--model", "missing")[0] == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["books", "out.txt"]
    assert command("segment", folder, "--format", "sentences", "-o", output)[0] == 1
    assert output.read_text() == "earlier"
    assert (tmp_path / "out.incomplete.txt").read_text() == "Es schneit.\nEs taut.\n"


def test_an_input_is_never_overwritten(command, folder):
    status, _, err = command("segment", folder, "-o", folder / "a.txt")
    assert (status, (folder / "a.txt").read_text()) == (1, "Es schneit.") and "is an input" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["segment", "nowhere.txt"], "nowhere.txt: no such file or folder"),
        (["parse", STORY, "--model", "rules"], "rules is a model for another task"),
        (["segment", STORY, "--model", "de"], "de is neither a file nor one of de-segmenter"),
        (["segment", STORY, "--model", STORY], "is not a usable model archive"),
        (["segment", STORY, "-o", "nowhere/out"], "its folder does not exist"),
    ],
)
def test_mistakes_get_one_line(command, arguments, message):
    status, out, err = command(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1) and message in err


def test_given_events_are_kept_and_their_links_ignored(command, trained, tmp_path):
    flood = (ARTICLES / "flood.xml").read_text()
    (unlinked := tmp_path / "flood.xml").write_text(
        flood[: flood.index("<Relations>")] + "</ArticleInfo>"
    )
    files = [ARTICLES / "flood.xml", unlinked, FIXTURES / "subevents" / "flood.tsvx"]
    first, *others = json_lines(command("subevents", *files, "--model", trained("subevents"))[1])
    assert len(first["events"]) == 7 and first["relations"]
    assert [each | {"source": ""} for each in others] == [first | {"source": ""}] * 2


def test_stylometry(command, tmp_path):
    works = {
        "Ahn/=SUM(A1).txt": "»Komm her«, rief er, weil er fror. Gut.",
        "Ahn/b.txt": "Ja.",
        "$x^$/c.txt": "Nein.",
    }
    for name, text in works.items():
        (path := tmp_path / "books" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    _, out, _ = command(
        "stylometry", tmp_path / "books", "--model", "rules", "--plots", tmp_path / "plots"
    )
    assert [row[:8] for row in csv.reader(io.StringIO(out))][3:] == [
        ["Ahn", "'=SUM(A1)", "2", "8", "1.000", "0.500", "4.000", "0.250"],
        ["Ahn", "b", "1", "1", "0.000", "0.000", "1.000", "0.000"],
        ["Ahn", "", "3", "9", "0.667", "0.333", "3.000", "0.222"],
    ]
    assert [plot.read_bytes()[1:4] for plot in (tmp_path / "plots").iterdir()] == [b"PNG"] * 7
    assert (
        command("stylometry", *sorted((tmp_path / "books").iterdir()), "--model", "rules")[1] == out
    )


@pytest.mark.parametrize("name", ["segment", "parse", "subevents", "stylometry", "serve"])
def test_help_has_an_example(command, name):
    assert f"example:\n  allennlp {name} " in command(name, "--help")[1]
