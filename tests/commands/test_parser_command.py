import subprocess
from types import SimpleNamespace

import pytest

from my_library import InputError
from my_library.parsing import inner


def test_windows_gets_the_command_line_as_it_was_typed(monkeypatch):
    def run(arguments, **_):
        seen.append(arguments)
        return subprocess.CompletedProcess(
            arguments, 0, b"1\tJa\t_\t_\t_\t_\t0\troot\t_\t_\r\n\r\n"
        )

    seen, line = [], r'C:\tools\udpipe.exe --parse "D:\my models\de.udpipe" O\'Neil'
    monkeypatch.setattr(inner, "sys", SimpleNamespace(platform="win32"), raising=False)
    monkeypatch.setattr(subprocess, "run", run)
    assert inner.CommandParser(line)([["Ja"]], None)[0][0].deprel == "root"
    assert seen == [line]


@pytest.mark.parametrize("line", [" ", "udpipe 'de.udpipe"])
def test_a_malformed_command_line_is_refused(line):
    with pytest.raises(InputError, match="command"):
        inner.CommandParser(line)
