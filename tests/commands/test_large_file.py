"""Workers share the parts of one large file, and change no byte."""

import json
import os
from pathlib import Path

import pytest

from my_library.commands import sharing
from my_library.commands.work import Work
from tests.support import STORY, TREEBANK, allennlp, json_lines

# Each quotation runs over more than a part, and the bracket at the end is never closed.
SPEECH = (
    "Er begann: »Es war Winter.\n\n" + "Es schneite, als wir kamen.\n\n" * 9 + "Das war es.«\n\n"
)
BOOK = "Ein (Anfang.\n\n" + (SPEECH + STORY.read_text() + "\n\n") * 4 + "Ein (Ende."
ENGLISH = "We left the house before the rain began, and we did not come back."
FRENCH = (
    "Nous avons quitté la maison avant que la pluie ne commence, et nous ne sommes pas revenus."
)


@pytest.fixture
def pools(monkeypatch):
    """Makes the parts tiny, which only forked workers learn of. Gives the tasks of the pools."""
    if not sharing.can_fork(64):
        pytest.skip("workers cannot be forked")
    monkeypatch.setattr("my_library.segmentation.predictor._TOKENS_AT_ONCE", 40)
    monkeypatch.setattr("my_library.parsing.predictor._TOKENS_AT_ONCE", 40)
    monkeypatch.setattr("my_library.commands.choice._CHARACTERS_IN_A_PART", 300)
    monkeypatch.setattr(sharing, "_BYTES_TO_FORK", 1000)
    monkeypatch.setattr("torch.get_num_threads", lambda: 1)
    started, start = [], sharing.on_processes
    monkeypatch.setattr(sharing, "on_processes", lambda *a: started.append(a[0]) or start(*a))
    return started


@pytest.fixture
def book(tmp_path):
    (path := tmp_path / "book.txt").write_text(BOOK)
    return path


def shared(command, pools, *arguments):
    """What the command gives, which is the same with three workers on one file."""
    alone = command(*arguments)
    assert command(*arguments, "--workers", 3) == alone
    assert [type(each) for each in pools] == [sharing._Picker]
    return alone


def test_quotations_run_on_from_part_to_part(command, pools, book):
    _, out, _ = shared(command, pools, "segment", book, "--model", "rules")
    spoken = [each for each in json_lines(out) if BOOK[each["start"] :].startswith("Es schneite,")]
    assert [each["children"][0].get("kind") for each in spoken] == ["speech"] * 36


def test_the_learned_segmenter(command, pools, book):
    assert shared(command, pools, "segment", book)[0] == 0


def test_ids_count_through_each_document(command, pools, tmp_path, in_tmp_path):
    texts = ["Es taut. Es regnet.", BOOK, ENGLISH, "Es friert. Es schneit.", BOOK]
    Path("a.jsonl").write_text("".join(json.dumps({"text": each}) + "\n" for each in texts))
    _, out, err = shared(command, pools, "parse", "a.jsonl", "--model", "de-parser-fast")
    assert err.count("\n") == 1 and "a.jsonl:3: the text is in the language 'en'" in err
    documents = out.split("# newdoc id = ")[1:]
    assert len(documents) == len(texts)
    for line, document in enumerate(documents, start=1):
        ids = [each.split()[-1] for each in document.split("\n") if "sent_id" in each]
        assert ids == [f"a.jsonl:{line}-{n + 1}" for n in range(document.count("# text"))]


def test_ids_in_json_and_on_a_page(command, pools, book):
    arguments = ["parse", book, "--model", "de-parser-fast", "--format"]
    ids = [each["sent_id"] for each in json_lines(shared(command, pools, *arguments, "jsonl")[1])]
    assert [int(each.rpartition("-")[2]) for each in ids] == list(range(1, len(ids) + 1))
    page = command(*arguments, "html")[1]
    assert page.encode() and "\\ud80" not in page


def test_a_treebank(command, pools, tmp_path):
    (path := tmp_path / "trees.conllu").write_text(TREEBANK.read_text() * 60)
    _, out, _ = shared(command, pools, "parse", path, "--model", "de-parser-fast")
    assert out.count("# sent_id") == path.read_text().count("# sent_id")


def test_documents_of_several_languages(command, pools, tmp_path):
    texts = [STORY.read_text(), ENGLISH, FRENCH, "Es taut, weil es regnet."] * 4
    (path := tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in texts))
    status, out, err = shared(command, pools, "segment", path)
    lines = [int(each["source"].rpartition(":")[2]) for each in json_lines(out)]
    assert lines == sorted(lines) and len(set(lines)) == 12
    assert (status, err.count("the language 'fr'")) == (1, 4)


@pytest.mark.parametrize("fault", ["(" * 50 + "x" + ")" * 50, "Wort " * 600], ids=["in", "between"])
def test_a_fault_in_or_between_parts_ends_the_file_there(command, pools, book, monkeypatch, fault):
    monkeypatch.setattr("my_library.segmentation.predictor.MAX_PARAGRAPH_TOKENS", 500)
    book.write_text(f"{BOOK}\n\n{fault}\n\n{BOOK}")
    status, out, err = shared(command, pools, "segment", book, "--model", "rules")
    assert status == 1 and out and err.count("\n") == 1


def test_a_dead_worker_is_reported(command, pools, book, monkeypatch):
    monkeypatch.setattr(sharing._Answer, "of", lambda _: os._exit(9))
    status, _, err = command("segment", book, "--model", "rules", "--workers", 2)
    assert status == 1 and "a worker died" in err


def test_a_small_file_starts_no_worker(command, pools):
    assert command("segment", STORY, "--model", "rules", "--workers", 2)[0] == 0 and not pools


@pytest.mark.parametrize(
    ("sizes", "divided"),
    [([9], [9]), ([9, 0, 2], [9, 2]), ([9, 9], []), ([2, 3, 4, 5], []), ([0], [])],
)
def test_files_are_divided_only_where_that_is_quicker(tmp_path, sizes, divided):
    files = {tmp_path / str(at): size for at, size in enumerate(sizes)}
    for file, size in files.items():
        file.write_bytes(b" " * (size * 100_000 + 10))
    work = Work("segment", None, "{}", Work.read, str, gives_parts=True)
    large = sharing._to_divide(work, list(files), workers=2, forks=True)
    assert [size for file, size in files.items() if file in large] == divided


def test_a_file_that_changes_is_not_pieced_together(book):
    work = Work("segment", None, "{}", Work.read)
    picker = sharing._Picker(work, book, sharing._stamp(book))
    book.write_text("Es taut.")
    assert "changed while it was read" in str(picker(0).error)


@pytest.mark.processes
@pytest.mark.parametrize("threads", ["1", "4"], ids=["forked", "spawned"])
def test_whole_processes_warn_once(book, threads):
    """Space makes the file large at little cost."""
    book.write_text((BOOK + "\n\n") * 120 + " " * sharing._BYTES_TO_SPAWN)
    environment = os.environ | {"OMP_NUM_THREADS": threads, "MKL_DYNAMIC": "false"}
    alone, together = (
        allennlp("segment", book, "--model", "rules", "--workers", each, env=environment)
        for each in (1, 2)
    )
    assert (together.stdout, together.stderr) == (alone.stdout, alone.stderr)
    assert alone.stderr.count("cannot balance") == 1
