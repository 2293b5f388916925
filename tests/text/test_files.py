"""A file as people save it gives the same result as a clean one."""

import unicodedata

import pytest

from my_library import InputError
from my_library.text.files import read_text
from my_library.text.paragraphs import find_paragraphs, find_title
from tests.support import GERMAN, STORY

CLEAN = STORY.read_text()
ONE_A_LINE = "\n".join(each.replace("\n", " ") for each in CLEAN.split("\n\n"))
GUTENBERG = (
    "Title: Der Leuchtturm\n\n*** START OF THE PROJECT GUTENBERG EBOOK DER\nLEUCHTTURM ***\n\n"
    f"Produced by a team\nof volunteers\n\n{CLEAN}\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK ***\nTerms."
)
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "one paragraph a line": ONE_A_LINE.encode(),
    "hyphenated": CLEAN.replace("Mitternacht", "Mitter-\nnacht").encode(),
    "decomposed": unicodedata.normalize("NFD", CLEAN).encode(),
    "no-break spaces": CLEAN.replace(". Mai", ".\xa0Mai").replace(" –", "\u202f–").encode(),
    "soft hyphens": CLEAN.replace("Bruder", "Bru\xadder")
    .replace("Wetter", "Wet\xad\nter")
    .encode(),
    "gutenberg": GUTENBERG.encode(),
    "no last newline": CLEAN.rstrip().encode(),
    "extra blank lines": ("\n \n" + CLEAN.replace("\n\n", "\n\t\n\n\n")).encode(),
}


def paragraphs(text):
    return [
        [token.form for token in GERMAN.tokenize(text, *span)] for span in find_paragraphs(text)
    ]


def shapes(trees):
    return [[node.label for node in tree.walk()] for tree in trees]


@pytest.mark.parametrize("way", SAVED)
def test_saved_files(way, tmp_path, segmenter):
    (path := tmp_path / "story.txt").write_bytes(SAVED[way])
    text = read_text(path)
    assert paragraphs(text) == paragraphs(CLEAN)
    assert shapes(segmenter(text)) == shapes(segmenter(CLEAN))


def test_latin_1(tmp_path):
    (path := tmp_path / "old.txt").write_bytes("»Grüß dich«".encode("latin-1"))
    assert read_text(path) == "»Grüß dich«"


def test_title():
    assert (find_title(GUTENBERG), find_title("Title: not a header")) == ("Der Leuchtturm", None)


def test_binary_file(tmp_path):
    (path := tmp_path / "photo.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(InputError, match="photo.txt: not a text file"):
        read_text(path)
