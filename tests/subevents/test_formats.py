import json
from collections import Counter

import numpy
import pytest
from hypothesis import given, settings

from my_library import InputError
from my_library.subevents.documents import RELATIONS, close
from my_library.subevents.reader import read_examples
from my_library.views.formats import to_json_line
from tests.support import ARTICLES, DATA, ENGLISH, FIXTURES, needs_data, read_documents, texts

FOLDER = FIXTURES / "subevents"
FLOODS = [ARTICLES / "flood.xml", FOLDER / "flood.tsvx", FOLDER / "flood.jsonl"]


def related(path):
    (document,) = read_documents(path)
    events, relations = (
        document.events,
        close(len(document.events), document.subevent_links, document.coref_links),
    )
    pairs = zip(*numpy.triu_indices(len(events), 1), strict=True)
    found = [f"{events[i].text} {RELATIONS[relations[i, j]]} {events[j].text}" for i, j in pairs]
    return [each for each in found if " none " not in each]


@pytest.mark.parametrize("path", FLOODS, ids=lambda path: path.suffix)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_article_in_every_format(path, encoding, tmp_path):
    saved = tmp_path / path.name.upper()
    saved.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert related(saved) == [
        "flood parent-child ruined",
        "flood coref flood",
        "flood parent-child closed",
        "ruined child-parent flood",
        "flood parent-child closed",
        "festival parent-child played",
        "festival parent-child danced",
    ]


@pytest.mark.parametrize("path", FLOODS[:2], ids=lambda path: path.suffix)
def test_a_given_type_is_kept(subevents, path):
    events = subevents(read_documents(path)[0]).to_json()["events"]
    assert events[0]["type"] == "Occurrence"


def test_passages_do_not_depend_on_which_links_are_listed(tmp_path):
    """Events 1 and 6 are the same, and 2 is their subevent. Only one list says that of both."""
    events = [{"start": 6 * at, "end": 6 * at + 4} for at in range(6)]
    direct = [(1, 2, "parent-child"), (3, 4, "parent-child"), (1, 6, "coref"), (1, 5, "coref")]
    closed = [*direct, (5, 2, "parent-child"), (6, 2, "parent-child")]
    for links in (direct, closed):
        relations = [{"source": f"e{a}", "target": f"e{b}", "label": c} for a, b, c in links]
        record = {"text": "Rain. " * 6, "events": events, "relations": relations}
        (path := tmp_path / "in.jsonl").write_text(json.dumps(record))
        assert next(read_examples(path, ENGLISH)).gold.boundaries == [1, 3]


@needs_data
def test_hieve_has_the_same_passages_in_both_formats():
    xml, tsvx = (
        [each.gold.boundaries for each in read_examples(f"corpus:hieve/{folder}", ENGLISH)]
        for folder in ("xml", "tsvx")
    )
    assert xml == tsvx


def test_ic():
    assert related(FOLDER / "ic.xml") == [
        "Gales parent-child tore",
        "Gales parent-child gust",
        "Gales coref storms",
        "tore child-parent storms",
        "gust child-parent storms",
    ]


def test_maven_ere():
    assert related(FOLDER / "maven.jsonl") == [
        "regatta coref race",
        "regatta parent-child tipped over",
        "race parent-child tipped over",
    ]


@settings(max_examples=60)
@given(texts)
def test_the_result_for_any_text_reads_back(subevents, tmp_path_factory, text):
    result, path = subevents(text), tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text(to_json_line(result))
    (document,) = read_documents(path)
    assert (document.text, document.events) == (text, result.events)


def test_our_output_reads_back(subevents, tmp_path):
    result = subevents(read_documents(FLOODS[0])[0])
    (path := tmp_path / "out.jsonl").write_text(json.dumps(result.to_json()))
    assert read_documents(path)[0].events == result.events
    assert len(related(path)) == len(result.relations) > 0


@pytest.mark.parametrize(
    ("source", "old", "new", "message"),
    [
        (0, "<Position>2<", "<Position>3<", "event 1 should be 'flood', but the text has 'lood '"),
        (0, "<SubEventID>2<", "<SubEventID>12<", "names the event 12, which does not exist"),
        (
            0,
            "<SuperEventID>3</SuperEventID><SubEventID>4",
            "<SuperEventID>2</SuperEventID><SubEventID>1",
            "cycle",
        ),
        (0, "<ID>2<", "<ID>1<", "two events have the id 1"),
        (0, "</Events>", "", "mismatched tag: line"),
        (0, "<Position>2</Position>", "", "'Position' is missing"),
        (
            0,
            "<ArticleInfo>",
            '<!DOCTYPE a [<!ENTITY e "x">]><ArticleInfo>',
            "entities are not allowed",
        ),
        (1, "\tCoref\ttrue", "\tcoreference", ":10: expected one Text line"),
        (1, "Occurrence\t2\n", "Occurrence\ttwo\n", ":2: invalid literal"),
        (2, '"start": 2,', '"start": "2",', ":1: event 1 needs whole numbers"),
        (2, '"start": 2,', '"start": 3,', ":1: event 1 is 'lood' at 3:7, which is not whole words"),
        (2, '"end": 7}', '"end": 700}', ":1: event 1 is at 2:700, in a text of length"),
        (2, '"coref"', '"before"', ":1: expected the label"),
    ],
)
def test_bad_files(tmp_path, source, old, new, message):
    (path := tmp_path / FLOODS[source].name).write_text(
        FLOODS[source].read_text().replace(old, new, 1)
    )
    with pytest.raises(InputError, match=f"{path.name}.*{message}"):
        list(read_documents(path))


def count_pairs(data_path):
    counts = Counter()
    for _, _, gold in read_examples(data_path, ENGLISH):
        pairs = numpy.triu_indices(len(gold.relations), 1)
        counts.update(
            zip(gold.relations[pairs].tolist(), gold.same_segment[pairs].tolist(), strict=True)
        )
    return [(counts[relation, True], counts[relation, False]) for relation in range(4)]


@needs_data
@pytest.mark.parametrize("folder", ["xml", "tsvx"])
def test_hieve_closure_gives_the_totals_of_table_1(folder):
    assert list(map(sum, count_pairs(f"corpus:hieve/{folder}"))) == [1802, 1846, 758, 63755]


@needs_data
def test_the_authors_segments_give_all_of_table_1():
    corpus = {"path": "corpus:hieve/xml", "segments": "corpus:hieve/eventseg_reference.json"}
    assert count_pairs(corpus) == [(1123, 679), (1067, 779), (322, 436), (32029, 31726)]


@needs_data
def test_named_parts_are_the_authors_split():
    for part, names in json.loads((DATA / "hieve" / "splits.json").read_text()).items():
        found = [
            example.document.name for example in read_examples(f"corpus:hieve/xml#{part}", ENGLISH)
        ]
        assert found == [str(DATA / "hieve" / "xml" / f"{name}.xml") for name in names]
