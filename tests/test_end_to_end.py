"""Every model through the three real commands, each in its own process."""

import json

import pytest

from tests.support import ARTICLES, FIXTURES, STORY, TREEBANK, allennlp, json_lines, udeval

PLUGIN = ("--include-package", "my_library")
TEXT = "Die Frau, die dort wohnt, singt."


def evaluate(archive, data):
    return json.loads(allennlp("evaluate", archive, data, *PLUGIN).stdout)


def predict(archive, records, *options):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    done = allennlp("predict", archive, "-", *options, *PLUGIN, input=lines)
    assert done.stderr == ""
    return json_lines(done.stdout)


def comparable(lines):
    """The two commands batch differently, which changes the order and a score's last digits."""
    records = (json.loads(line, parse_float=lambda _: "score") for line in lines.splitlines())
    return sorted(map(json.dumps, records))


def texts_in(value):
    """What stands under ``text``, at any depth."""
    if isinstance(value, dict):
        return [value.get("text", ""), *texts_in(list(value.values()))]
    return [text for each in value for text in texts_in(each)] if isinstance(value, list) else []


@pytest.mark.parametrize(("name", "floor"), [("rnng", 0.9), ("shift_reduce", 0.9), ("pcfg", 0.5)])
def test_segmenters(trained, name, floor):
    assert evaluate(trained(name), STORY)["f1"] > floor
    first, empty = predict(trained(name), [{"text": TEXT}, {"text": ""}])
    assert [(each["label"], each["start"], each["end"]) for each in first["sentences"]] == [
        ("S", 0, len(TEXT))
    ]
    assert empty == {"sentences": []}


def test_parser(trained):
    assert evaluate(trained("parser"), TREEBANK)["las"] > 0.9
    options = ("--predictor-args", '{"split": "all", "segmenter": "rules"}')
    (result,) = predict(trained("parser"), [{"text": TEXT}], *options)
    words = result["sentences"][0]["words"]
    assert [word["form"] for word in words] == "Die Frau , die dort wohnt , singt .".split()
    assert [word["head"] for word in words].count(0) == 1
    assert [word["head"] for word in words if word["form"] == ","] == [6, 6]


def test_parser_scores_equal_udeval(trained, command, tmp_path):
    """Against altered gold trees, so that no score is trivially perfect."""
    gold, system = tmp_path / "gold.conllu", tmp_path / "system.conllu"
    altered = TREEBANK.read_text().replace("acl:relcl", "acl").replace("\tobl\t", "\tunseen\t")
    altered = altered.replace("Number=Sing", "Number=Plur").replace("\tADV\tADV", "\tADJ\tADV")
    gold.write_text(altered.replace("\t3\tpunct", "\t2\tpunct").replace("\tregnen\t", "\t_\t"))
    command("parse", gold, "--model", trained("parser"), "--split", "off", "-o", system)
    ours, official = (
        json.loads(command("evaluate", trained("parser"), gold)[1]),
        udeval(gold, system),
    )
    assert ours["las"] < ours["uas"] < 1
    for name in ("las", "uas", "upos", "xpos", "ufeats", "lemmas"):
        assert 100 * ours[name] == pytest.approx(official[name], abs=0.006)


def test_constraints(trained):
    assert evaluate(trained("constraints"), ARTICLES)["configuration_accuracy"] > 0.9
    legal, intransitive = predict(
        trained("constraints"),
        [
            {"relations": ["parent-child", "parent-child", last]}
            for last in ("parent-child", "none")
        ],
    )
    assert legal["probability"] > intransitive["probability"]
    assert not intransitive["legal"] and intransitive["violated"][0].endswith("<= 0")


def test_subevents(trained):
    metrics = evaluate(trained("subevents"), ARTICLES)
    assert metrics["f1"] > 0.7 and metrics["violation_rate"] == 0
    given = json.loads((FIXTURES / "subevents" / "flood.jsonl").read_text())
    with_events, raw = predict(trained("subevents"), [given, {"text": given["text"]}])
    assert [event["id"] for event in with_events["events"]] == list("1234567")
    assert ("5", "6", "parent-child") in [
        tuple(each.values())[:3] for each in with_events["relations"]
    ]
    assert "festival" in [event["text"] for event in raw["events"]]


@pytest.mark.parametrize(
    ("name", "data", "count"),
    [
        ("rnng", STORY, 6),
        ("parser", TREEBANK, 6),
        ("subevents", ARTICLES, 3),
        ("constraints", ARTICLES, 512),
    ],
)
def test_dataset_reader_input_and_saved_predictions(trained, command, tmp_path, name, data, count):
    status, out, _ = command("predict", trained(name), data, "--use-dataset-reader")
    assert (status, len(json_lines(out))) == (0, count)
    command("evaluate", trained(name), data, "--predictions-output-file", tmp_path / "saved.jsonl")
    saved = (tmp_path / "saved.jsonl").read_text()
    assert comparable(saved) == comparable(out)
    assert all(record and None not in texts_in(record) for record in json_lines(saved))
