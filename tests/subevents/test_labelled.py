import json
import tarfile

import pytest

from my_library import InputError, read
from my_library.subevents.labelled import read_article
from scripts.subevent_agreement import agreement
from scripts.subevent_answers import Task, read_answers, write_records
from scripts.subevent_batches import DATA, with_gold

SENTENCES = [
    "http : / / example . org",
    "Mayor steps down",
    "`` I did n't wait , '' she said of the 2 . 5 - hour trial ( her exit ) .",
]
GOLD = """<Markables>
<ACTION_OCCURRENCE m_id="1"><token_anchor t_id="9"/><token_anchor t_id="10"/></ACTION_OCCURRENCE>
<ACTION_OCCURRENCE m_id="2"><token_anchor t_id="30"/></ACTION_OCCURRENCE>
<NEG_ACTION_OCCURRENCE m_id="3"><token_anchor t_id="15"/></NEG_ACTION_OCCURRENCE>
</Markables><Relations><INTRA_DOC_COREF><source m_id="1"/><source m_id="2"/></INTRA_DOC_COREF>
</Relations>"""
WRITTEN = "# w\nThe [1 trial] [2 took place]. Jurors [3R spoke] at the [4 hearing].\n"


@pytest.fixture(autouse=True)
def corpora(tmp_path, monkeypatch):
    forms = [(number, form) for number, each in enumerate(SENTENCES) for form in each.split()]
    tokens = "".join(
        f'<token t_id="{at}" sentence="{number}">{form}</token>'
        for at, (number, form) in enumerate(forms, start=1)
    )
    (tmp_path / "1_1ecb.xml").write_text(f"<Document>{tokens}{GOLD}</Document>")
    (tmp_path / "ecbplus").mkdir()
    with tarfile.open(tmp_path / "ecbplus/all.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "1_1ecb.xml", "ECB+/1/1_1ecb.xml")
    (gum := tmp_path / "ud-english-gum/sources").mkdir(parents=True)
    rest = "\t_" * 8
    (gum / "GUM_news_a.conllu").write_text(
        f"1\tRain{rest}\n\n# newpar\n1\tDams{rest}\n2\tburst{rest}\n\n1\tEnd{rest}\n\n"
    )
    monkeypatch.setenv("MY_LIBRARY_DATA", str(tmp_path))


@pytest.fixture
def load(tmp_path):
    def load(*records):
        write_records(tmp_path / "labels.jsonl", records)
        return read(tmp_path / "labels.jsonl")

    return load


def test_an_answer_on_ecbplus_becomes_a_document(load):
    task = with_gold(Task("1_1ecb", *read_article("1_1ecb")))
    assert "{9=O steps down}" in task.show({"said"}) and "said[19]" in task.show({"said"})
    answer = "# 1_1ecb\nR: 19\nO: 19:trial\nsame:\nsub: 19:trial > 30\n"
    records, faults = read_answers(answer, {"1_1ecb": task})
    [document] = load(*records)
    assert not faults
    assert document.text == (
        'Mayor steps down\n\n"I didn\'t wait," she said of the 2.5-hour trial (her exit).'
    )
    assert [event.text for event in document.events] == ["steps down", "said", "trial", "exit"]
    assert document.events[1].type == "Reporting"
    assert (document.coref_links, document.subevent_links) == ([(0, 3)], [(2, 3)])


def test_partial_labels(load):
    blank = {"file": "GUM_news_a", "events": None, "coref": None, "subevents": None}
    unlabelled, partial = load(blank, blank | {"events": [3], "sentences": [0, 1]})
    assert (unlabelled.text, unlabelled.events) == ("Rain\n\nDams burst End", None)
    assert (partial.text, partial.events[0].text) == ("Rain\n\nDams burst", "burst")
    assert not partial.has_subevents
    with pytest.raises(InputError, match="no words from 4 to 4"):
        load(blank | {"events": [4], "sentences": [0]})


@pytest.mark.parametrize(
    ("links", "fault"),
    [
        ("same: 1 2\nsub: 2 > 1", "same event"),
        ("same: 1 2\nsub: 1 > 4; 4 > 2", "cycle"),
        ("same: 1 9\nsub:", "9 is not the number"),
        ("drop: 2\nsame: 1 2\nsub:", "not listed"),
        ("same:", "needs the lines"),
    ],
)
def test_faulty_answers_are_refused(links, fault):
    records, faults = read_answers(WRITTEN + links, {"w": None})
    assert not records and fault in faults[0]


def test_agreement_of_a_written_article_and_its_second_pass(load):
    [first], _ = read_answers(WRITTEN + "same: 1 2\nsub: 1 > 4; 4 > 3", {"w": None})
    task = Task.from_text("w", first["text"])
    [second], _ = read_answers("# w\nO: 2 9\nR: 6\nsame:\nsub: 2 > 9", {"w": task})
    scores = agreement(load(first), load(second))
    assert scores["triggers"] == pytest.approx(600 / 7)
    assert scores["coreference"] == 0
    assert scores["closed links"] == pytest.approx(200 / 6)
    assert scores["closed links, shared triggers"] == 50


def test_training_has_no_held_out_topic():
    def records(*paths):
        return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]

    def topic(name):
        return name.split("_")[0] if name[0].isdigit() else name

    plan = records(DATA / "plan.jsonl")
    held_out = [each for each in plan if each["split"] == "held_out"]
    training = records(*DATA.glob("ecbplus_*.jsonl"), *DATA.glob("train/*.jsonl"))
    training += [each for each in plan if each["split"] == "train"]
    assert len(held_out) == 60 and all(len(set(each["labellers"])) == 2 for each in held_out)
    assert not {topic(e["file"]) for e in held_out} & {topic(e["file"]) for e in training}
