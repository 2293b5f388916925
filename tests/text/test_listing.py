import pytest

from my_library import InputError
from my_library.text.listing import list_files


def test_folders_skip_hidden_files_and_accept_upper_case(tmp_path):
    for name in ("b.TXT", "a.txt", "._a.txt", "notes.md"):
        (tmp_path / name).touch()
    assert [file.name for file in list_files(tmp_path, [".txt"])] == ["a.txt", "b.TXT"]
    with pytest.raises(InputError, match="holds no .xml file"):
        list_files(tmp_path, [".xml"])
