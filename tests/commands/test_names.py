"""Files and folders, whatever their names, stay apart and are written out."""

import csv
import io
import os
import re
from pathlib import Path

import pytest

from my_library.commands.server.models import Models
from my_library.views.formats import WRITERS
from tests.support import ARTICLES, ROOT, allennlp, run

LATIN = os.fsdecode(b"M\xfcller")


@pytest.fixture
def write(tmp_path, monkeypatch):
    def files(*names, text="Der Zug kommt."):
        monkeypatch.chdir(tmp_path)
        for name in map(Path, names):
            name.parent.mkdir(parents=True, exist_ok=True)
            name.write_text(text)

    return files


def authors(command, *inputs):
    rows = csv.DictReader(io.StringIO(command("stylometry", *inputs, "--model", "rules")[1]))
    return [row["author"] for row in rows if not row["work"]]


def test_folders_of_one_name_are_different_authors(command, write):
    files = ["lib/ahn/texte/a.txt", "lib/orm/texte/a.txt", "lib/ury/a.txt"]
    write(*files)
    expected = ["ahn/texte", "orm/texte", "ury"]
    assert authors(command, *map(os.path.dirname, files)) == authors(command, *files) == expected


def test_a_linked_folder_is_an_author_under_the_name_of_the_link(command, write):
    write("lib/ahn/a.txt", "store/ahn/b.txt")
    Path("lib/orm").symlink_to("../store/ahn")
    assert authors(command, "lib") == authors(command, "lib/ahn", "lib/orm") == ["ahn", "orm"]


def test_skipped_files_get_one_line(command, write):
    write("a/x.txt", "b/y.txt", "b/z.pdf", "b/.hidden", *(f"a/{n}.pdf" for n in range(200)))
    for _ in range(2):  # The outputs of the first run are not counted.
        status, _, err = command("segment", "a", "b", "--model", "rules", "--output-dir", "a/out")
        assert (status, err.count("\n")) == (0, 1) and "skipped a/0.pdf and 200 more" in err


def test_a_broken_link_is_a_bad_file(command, write):
    write("a/x.txt")
    Path("a/y.txt").symlink_to("gone")
    Path("a/z.txt").symlink_to("z.txt")
    status, _, err = command("segment", "a", "--model", "rules", "--output-dir", "out")
    assert status == 1 and "a/y.txt" in err and "a/z.txt" in err
    assert Path("out/x.txt.jsonl").exists()


def test_sentence_ids_are_distinct_and_valid(command, write):
    names = ["a", "a b", "a_b", "a  b", "a%20b", "a\nb", "a\xa0b", "a/b", "a:b", LATIN]
    names += ["M\xfcller", "Mu\u0308ller", "M%FCller"]
    write(*(f"books/{name}.txt" for name in names))
    assert command("parse", "books", "--model", "de-parser-fast", "-o", "out.conllu")[0] == 0
    ids = re.findall("# sent_id = (.*)", Path("out.conllu").read_text())
    assert len(set(ids)) == len(names) and {"books:a.txt-1", "books:M\xfcller.txt-1"} <= set(ids)
    run("udvalidate", "--lang", "de", "--level", "2", "out.conllu")


@pytest.mark.parametrize(
    ("task", "ending"), [(task, each) for task in WRITERS for each in [*WRITERS[task], "html"]]
)
def test_a_latin_1_name_in_every_format(command, trained, write, task, ending):
    model = {"segment": "rules", "parse": "de-parser-fast"}.get(task) or trained(task)
    arguments = [task, "in", "--model", model, "--format", ending]
    write(f"in/{LATIN}.txt")
    assert command(*arguments, "-o", "all")[0] == command(*arguments, "--output-dir", "out")[0] == 0
    text = Path("all").read_text()
    assert text and text == Path(f"out/{LATIN}.txt.{ending}").read_text()
    assert ending in ("brackets", "sentences") or re.search(r"M(\\+xfc|%FC)ller", text)


def test_a_latin_1_name_of_an_annotated_file(command, trained, write):
    model = trained("subevents")
    write(f"{LATIN}.xml", text=(ARTICLES / "flood.xml").read_text())
    write(f"{LATIN}.jsonl", text='{"text": "It rained."}')
    assert command("subevents", ".", "--model", model, "--format", "outline", "-o", "out")[0] == 0
    assert re.findall(r"M\\xfcller(.*)", Path("out").read_text()) == [".jsonl:1", ".xml"]


def test_latin_1_names_with_workers_and_plots(write):
    write(f"lib/{LATIN}/{LATIN}.txt", "lib/ahn/a.txt")
    done = allennlp("stylometry", "lib", "--model", "rules", "--workers", "2", "--plots", "plots")
    assert "\nM\\xfcller,M\\xfcller,1,3," in done.stdout and Path("plots/mean_depth.png").exists()


def test_the_server_can_name_a_latin_1_archive(tmp_path):
    (archive := tmp_path / LATIN).symlink_to(ROOT / "my_library/pretrained/rules.tar.gz")
    assert Models([str(archive)], -1).by_task["segment"][-1].endswith("M\\xfcller")
