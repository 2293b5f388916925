"""Output files, standard output, and the ways in which a command is stopped."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from allennlp.common.file_utils import open_whole

from tests.support import BIN, STORY

needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@pytest.fixture
def lines(tmp_path):
    (path := tmp_path / "in.jsonl").write_text('{"text": "Es taut."}\n')
    return path


@pytest.mark.parametrize("mode", ["a", "w"])
def test_an_open_file_is_continued(command, tmp_path, lines, mode):
    with (log := tmp_path / "log").open(mode) as file:
        (link := tmp_path / "link").symlink_to(name := f"/dev/fd/{file.fileno()}")
        print("before", file=file, flush=True)
        command("segment", STORY, "-o", name, "--format", "brackets")
        command("predict", "rules", lines, "--silent", "--output-file", link)
        command("evaluate", "rules", STORY, "--output-file", name)
        with open_whole(name) as output:
            assert not output.seekable()  # or a failed input's results would be cut from the log
        print("after", file=file)
    text = log.read_text()
    assert text.startswith("before\n(S") and text.endswith("}after\n")
    assert '{"sentences"' in text and '"f1"' in text


@pytest.mark.parametrize("name", ["stdout", "stderr"])
def test_a_redirected_standard_stream_is_continued(capfd, name):
    os.write({"stdout": 1, "stderr": 2}[name], b"earlier\n")
    with open_whole(f"/dev/{name}") as output:
        output.write("later\n")
    assert "".join(capfd.readouterr()) == "earlier\nlater\n"


def test_standard_output_has_lf_where_the_system_wants_crlf(command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout", stdout := io.TextIOWrapper(io.BytesIO(), newline="\r\n"))
        command("segment", STORY)
    assert b"\n" in stdout.buffer.getvalue() and b"\r" not in stdout.buffer.getvalue()


@needs_full_device
def test_a_full_disk_names_the_output(command):
    message = "allennlp: cannot write {}: No space left on device\n"
    assert command("segment", STORY, "-o", "/dev/full")[::2] == (1, message.format("/dev/full"))
    with Path("/dev/full").open("w") as full:
        arguments = [BIN / "allennlp", "evaluate", "rules", STORY]
        done = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, message.format("standard output"))


def test_a_failed_write_names_the_file_and_keeps_the_earlier_one(tmp_path):
    resource = pytest.importorskip("resource")
    (path := tmp_path / "out").write_text("earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=f"cannot write {path}: "), open_whole(path) as file:
            file.write(200 * "x")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a folder that even root cannot write to")
def test_a_read_only_folder_names_the_users_file(command):
    status, _, err = command("segment", STORY, "-o", "/proc/out.jsonl")
    assert status == 1 and "cannot write /proc/out.jsonl: " in err and "partial" not in err


def test_the_longest_file_name_works(tmp_path):
    with open_whole(path := tmp_path / (255 * "n")) as file:
        file.write("text")
    assert path.read_text() == "text"


def waiting(output):
    """A command that has begun its output file, and waits for input."""
    process = subprocess.Popen(
        [BIN / "allennlp", "predict", "rules", "-", "--silent", "--output-file", output],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not any(output.parent.glob(".*.partial")) and process.poll() is None:
        time.sleep(0.01)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_command_quietly(tmp_path, number):
    with waiting(tmp_path / "out") as process:
        process.send_signal(number)
        assert (process.stderr.read(), process.wait()) == (b"", 128 + number)
    assert not any(tmp_path.iterdir())


def test_only_a_killed_runs_partial_file_is_removed(command, tmp_path, lines):
    arguments = ("predict", "rules", lines, "--output-file", output := tmp_path / "out")
    with waiting(output) as process:
        (partial,) = tmp_path.glob(".*.partial")
        command(*arguments)
        assert partial.exists()
        process.kill()
    (other := tmp_path / ".out.notes.partial").touch()
    command(*arguments)
    assert set(tmp_path.iterdir()) == {lines, output, other}
    assert json.loads(output.read_text())["sentences"]
