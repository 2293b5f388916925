"""A file as people save it gives the same result as a clean one."""

import unicodedata

import pytest

from my_library import InputError
from my_library.text.documents import Document
from my_library.text.files import decode, read_text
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
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "mac roman": CLEAN.encode("mac-roman"),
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
    blocks = Document.from_text(text).blocks
    return [[token.form for token in GERMAN.tokenize(text, b.start, b.end)] for b in blocks]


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


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Ojciec powiedział, że będzie padać śnieg, więc wszyscy poszli łąką do domu.", "cp1250"),
        ("Můj otec řekl, že zítra bude sněžit a děti musí zůstat doma.", "iso8859-2"),
        ("Было уже поздно, и дети хотели вернуться домой.", "cp1251"),
        ("Artık geç olmuştu ve çocuklar ırmağın yanından eve dönmek istiyordu.", "cp1254"),
        ("Der Bäcker öffnet früh die Tür zur Straße.", "cp850"),
        ("もう遅かったので、子供たちは家に帰りたがっていました。", "cp932"),
        ("We came late to the fête, and nobody had waited for us at the gate.", "cp1252"),
    ],
    ids=range(7),
)
def test_other_code_pages(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize("is_markup", [False, True])
@pytest.mark.parametrize("damage", [b" 5 \x80.", b" Gr\xc3"])
@pytest.mark.parametrize("text", ["Der Bäcker", "It’s late", CLEAN * 300], ids=range(3))
def test_damaged_utf_8(text, damage, is_markup):
    with pytest.raises(InputError, match=r"a.txt:\d+: damaged UTF-8 at byte \d+.*--encoding"):
        decode(text.encode() + damage, "a.txt", is_markup=is_markup)


def test_stated_encoding():
    assert decode("Łódź".encode("cp1250"), "a.txt", "cp1250") == "Łódź"
    assert decode("Tür".encode("utf-8-sig"), "a.txt", "utf-8") == "Tür"
    with pytest.raises(InputError, match="'ansi-x' is not a known --encoding"):
        decode(b"Ja", "a.txt", "ansi-x")


def test_control_characters():
    assert decode(b"Ja\x1a", "a.txt") == "Ja\x1a"


def test_binary_file(tmp_path):
    (path := tmp_path / "photo.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(InputError, match="photo.txt: not a text file"):
        read_text(path)
