"""A stopped command is quiet, and leaves no process behind.

Its workers and their programs share its standard error, so reading that to its end waits for them.
The timeouts only keep a failure from hanging.
"""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

import pytest

from tests.support import BIN

pytestmark = pytest.mark.processes

ENDLESS_PARSER = """
import signal, sys, time
signal.signal(signal.SIGINT, signal.SIG_DFL)
sys.stderr.write("busy\\n")
time.sleep(999)
"""
BUSY_SERVER = """
import sys, torch
from allennlp.__main__ import run
from my_library.segmentation.predictor import SegmenterPredictor

def endless(*_):
    sys.stderr.write("busy\\n")
    while True:
        torch.ones(200, 200) @ torch.ones(200, 200)

SegmenterPredictor.predict_json = endless
run()
"""
# The signal comes while the workers are still importing.
EARLY_STOP = """
import os, signal, time
from my_library.commands.pools import on_processes
try:
    with on_processes(str, 2):
        time.sleep(0.5)
        os.killpg(0, signal.SIGINT)
        time.sleep(999)
except KeyboardInterrupt:
    pass
"""


@contextmanager
def started(*arguments):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(arguments, preexec_fn=as_in_a_terminal, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)],
    ids=["Ctrl-C", "SIGTERM", "SIGKILL"],
)
def test_busy_workers_end_with_the_command(command, tmp_path, send, number):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("Es taut.")
    arguments = ["parse", *tmp_path.iterdir(), "--model=de-parser-fast", "--output-dir", tmp_path]
    program = shlex.join([sys.executable, "-c", ENDLESS_PARSER])
    with started(BIN / "allennlp", *arguments, "--workers=2", "--parser-command", program) as job:
        assert [job.stderr.readline(), job.stderr.readline()] == ["busy\n"] * 2
        send(job.pid, number)
        assert job.communicate(timeout=60)[1] == "" and job.returncode != 0
    assert command(*arguments)[0] == 0 and not list(tmp_path.rglob("*.partial"))


@pytest.mark.skipif(sys.platform != "linux", reason="a file of this size is divided only by forks")
@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)], ids=["C", "KILL"]
)
def test_the_workers_of_one_file_end_with_the_command(tmp_path, monkeypatch, send, number):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    (book := tmp_path / "a.txt").write_text(("Es taut, weil es regnet. " * 50 + "\n\n") * 100)
    arguments = ["parse", book, "--model=de-parser-fast", "--workers=2", "-o", tmp_path / "out"]
    program = shlex.join([sys.executable, "-c", ENDLESS_PARSER])
    with started(BIN / "allennlp", *arguments, "--parser-command", program) as job:
        assert [job.stderr.readline(), job.stderr.readline()] == ["busy\n"] * 2
        send(job.pid, number)
        assert job.communicate(timeout=60)[1] == "" and job.returncode != 0
    assert not (tmp_path / "out").exists()


def test_workers_that_are_starting_stop_quietly():
    with started(sys.executable, "-c", EARLY_STOP) as job:
        assert (job.communicate(timeout=120)[1], job.returncode) == ("", 0)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_busy_server_stops_quietly(number):
    with started(sys.executable, "-c", BUSY_SERVER, "serve", "--port=0") as server:
        connection = HTTPConnection(server.stderr.readline().split()[2].removeprefix("http://"))
        connection.request("POST", "/api/segment?model=rules", '{"text": "Ja."}')
        assert server.stderr.readline() == "busy\n"
        server.send_signal(number)
        assert (server.communicate(timeout=60)[1], server.returncode) == ("", 0)
        connection.close()
