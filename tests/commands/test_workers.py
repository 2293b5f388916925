"""``--output-dir``, ``--workers`` and ``--ray`` give the bytes of a plain run."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tests.support import STORY, TREEBANK, allennlp, run

# A parser that passes its input through. It kills its worker the first time that it sees "Sturm".
KILLER = """
import os, pathlib, signal, sys
text, flag = sys.stdin.read(), pathlib.Path(sys.argv[1])
if "Sturm" in text and not flag.exists():
    flag.touch()
    os.kill(os.getppid(), signal.SIGKILL)
for line in text.split("\\n"):
    row = line.split("\\t")
    if row[0].isdigit():
        row[6:8] = [str(int(row[0]) - 1), "dep" if row[0] != "1" else "root"]
    print(*row, sep="\\t")
"""
# It has no API server, which would ask cloud providers' addresses where it is running.
CLUSTER = """
import ray
ray._private.node.Node.start_api_server = lambda *_, **__: None
context = ray.init("local", num_cpus=2, num_gpus=1, include_dashboard=False,
                   _node_ip_address="127.0.0.1", object_store_memory=100_000_000)
print(context.address_info["gcs_address"], flush=True)
input()
"""
# Each file gives its worker's process, and the device that the model was loaded on.
ON_A_GPU = """
import argparse, json, os, pathlib, sys
from my_library.commands.sharing import distribute
from my_library.commands.work import Work

class Probe(Work):
    def load(self, name):
        device = json.loads(self.options)["cuda_device"]
        assert device < 0 or os.getpid() != submitter, "this machine has no GPU"
        return device

submitter = os.getpid()
work = Probe("", "any", '{"cuda_device": 1}', lambda work, _: [(os.getpid(), work.load("any"))])
arguments = argparse.Namespace(ray=sys.argv[1], workers=1, cuda_device=1)
files = [pathlib.Path(each) for each in sys.argv[2:]]
print(json.dumps([list(results())[0] for results in distribute(work, files, arguments)]))
"""


@pytest.fixture
def books(tmp_path):
    (books := tmp_path / "books").mkdir()
    (books / "old").mkdir()
    (books / "a.txt").write_text(STORY.read_text().replace("Sturm", "Wind"))
    (books / "b.txt").write_text("Der Sturm kam.")
    (books / "old" / "a.txt").write_text("Es taut, weil es regnet.")
    return books


def contents(folder):
    files = (each for each in folder.rglob("*.txt.*") if ".finished" not in each.parts)
    return {str(file.relative_to(folder)): file.read_text() for file in files}


@pytest.fixture
def killing(trained, tmp_path):
    """Arguments for ``parse`` under which a worker dies once."""
    (script := tmp_path / "killer.py").write_text(KILLER)
    program = shlex.join([sys.executable, str(script), str(tmp_path / "killed")])
    return ["--model", trained("parser"), "--segmenter", "rules", "--parser-command", program]


def test_each_input_gets_the_output_of_a_run_on_it_alone(command, books, tmp_path):
    for name in ("jsonl", "html"):
        assert command("segment", books, "--format", name, "--output-dir", tmp_path / name)[0] == 0
        assert contents(tmp_path / name) == {
            f"{file}.{name}": command("segment", books / file, "--format", name)[1]
            for file in ("a.txt", "b.txt", "old/a.txt")
        }


def test_a_rerun_does_only_what_is_missing_or_out_of_date(command, books):
    def rewritten(*arguments):
        before = {file: file.stat().st_ino for file in out.glob("*.conllu")}
        for file in before:
            os.link(file, file.with_suffix(f".{next(numbers)}"))
        assert command("parse", books, "--output-dir", out, *arguments)[0] == 0
        return sorted(f.name[0] for f in out.glob("*.conllu") if before.get(f) != f.stat().st_ino)

    # The links keep old files alive, so that a new file cannot get the number of an old one.
    out, numbers, model = books / "out", iter(range(99)), ["--model", "de-parser-fast"]
    assert rewritten(*model) == ["a", "b"]
    assert rewritten(*model) == []
    (books / "b.txt").write_text("Es schneit.")
    assert rewritten(*model) == ["b"]
    (out / "a.txt.conllu").unlink()
    assert rewritten(*model) == ["a"]
    assert rewritten(*model, "--split", "all") == ["a", "b"]


def test_a_bad_file_keeps_its_earlier_output(command, books, tmp_path):
    command("segment", books, "--output-dir", tmp_path / "out")
    earlier = contents(tmp_path / "out")
    (books / "b.txt").write_bytes(b"\0")
    status, _, err = command("segment", books, "--output-dir", tmp_path / "out")
    assert (status, contents(tmp_path / "out")) == (1, earlier) and "b.txt: not a text" in err


def test_outputs_beside_the_inputs_lose_no_input(command, books):
    arguments = ["parse", books, "--model", "de-parser-fast", "--output-dir", books]
    (mine := books / "b.txt.conllu").write_text(TREEBANK.read_text())
    assert "b.txt.conllu is an input" in command(*arguments)[2]
    assert mine.read_text() == TREEBANK.read_text()
    mine.unlink()
    assert command(*arguments)[0] == command(*arguments)[0] == 0
    assert sorted(contents(books)) == ["a.txt.conllu", "b.txt.conllu", "old/a.txt.conllu"]


def test_an_output_file_has_nothing_of_an_input_that_fails_midway(command, books, tmp_path):
    (books / "a.txt").write_text("Es schneit.\n\n" * 40_000 + "(" * 50 + "x" + ")" * 50)
    arguments = ["--model", "rules", "--format", "sentences", "-o", tmp_path / "out"]
    assert command("segment", books, *arguments)[0] == 1
    assert (tmp_path / "out").read_text() == "Der Sturm kam.\nEs taut, weil es regnet.\n"


@pytest.mark.parametrize("task", ["segment", "stylometry"])
def test_workers_give_the_same_output_and_errors(command, books, task):
    (books / "bad.txt").write_bytes(b"\0")
    done = allennlp(task, books, "--workers", "2", check=False)
    assert (done.returncode, done.stdout, done.stderr) == command(task, books)


@pytest.mark.processes
def test_a_dead_worker_is_reported_and_a_rerun_finishes(command, books, killing, tmp_path):
    arguments = ["parse", books, *killing, "--output-dir"]
    done = allennlp(*arguments, tmp_path / "out", "--workers", "2", check=False)
    assert done.returncode == 1 and done.stderr.startswith("allennlp: a worker died")
    assert command(*arguments, tmp_path / "out")[0] == command(*arguments, tmp_path / "all")[0] == 0
    assert contents(tmp_path / "out") == contents(tmp_path / "all")


@pytest.fixture
def cluster(monkeypatch):
    """The address of a Ray cluster that claims to have one GPU."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Stay on the loopback address.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], **pipes) as process:
        yield process.stdout.readline().strip()
        process.communicate("\n")


@pytest.mark.processes
def test_ray_keeps_a_worker_with_a_gpu_and_needs_none_here(books, cluster):
    done = run(sys.executable, "-c", ON_A_GPU, cluster, *books.rglob("*.txt"))
    first, *others = json.loads(done.stdout.splitlines()[-1])
    assert first[1] == 0 and others == [first] * 2


@pytest.mark.processes
def test_ray_survives_a_killed_worker(command, books, killing, tmp_path, cluster):
    arguments = ["parse", books, *killing, "--output-dir"]
    allennlp(*arguments, tmp_path / "ray", "--ray", cluster)
    assert (tmp_path / "killed").exists() and command(*arguments, tmp_path / "plain")[0] == 0
    assert contents(tmp_path / "ray") == contents(tmp_path / "plain") != {}
