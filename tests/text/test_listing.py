import pytest

from my_library import InputError
from my_library.text.listing import list_files


def test_folders_skip_hidden_files_and_accept_upper_case(tmp_path):
    for name in ("b.TXT", "a.txt", "._a.txt", "notes.md"):
        (tmp_path / name).touch()
    assert [file.name for file in list_files(tmp_path, [".txt"])] == ["a.txt", "b.TXT"]
    with pytest.raises(InputError, match="holds no .xml file"):
        list_files(tmp_path, [".xml"])


def test_links_to_folders_are_followed_once_and_never_upwards(tmp_path):
    for name in ("books/real/a.txt", "store/inner/b.txt", "store/beside.txt", "above.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    books = tmp_path / "books"
    links = {"alias": "real", "linked": "../store/inner", "real/loop": "..", "up": ".."}
    for name, target in (links | {"linked/back": books, "linked/up": "..", "self": "self"}).items():
        (books / name).symlink_to(target)
    assert list_files(books, [".txt"]) == [books / "linked/b.txt", books / "real/a.txt"]
