"""However a file is damaged, its reader gives instances or an error that names the file."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from my_library import InputError
from my_library.parsing.reader import TreebankReader
from my_library.segmentation.clause_rules import GermanClauseRules
from my_library.segmentation.reader import SegmentReader
from my_library.segmentation.transitions import Units, from_actions, to_actions
from my_library.subevents.reader import EventReader
from tests.support import ARTICLES, FIXTURES, STORY, TREEBANK

SEGMENTS = SegmentReader(
    GermanClauseRules(), piece_size=10, restyle_rate=0.5, damage_rate=1, lost_stop_rate=0.5
)
SAMPLES = [
    (TreebankReader(), TREEBANK),
    *((SEGMENTS, path) for path in (TREEBANK, STORY, STORY.with_name("trees.mrg"))),
    *((EventReader(), path) for path in sorted((FIXTURES / "subevents").glob("*.*"))),
    (EventReader(), ARTICLES / "flood.xml"),
]
REPLACEMENTS = [
    "",
    " ",
    "\n",
    "\t",
    "0",
    "1",
    "99",
    "-1",
    "1.1",
    "²",
    "_",
    "null",
    "[]",
    "{}",
    "(",
    "S",
    "\xa0",
]


@pytest.mark.parametrize(("reader", "sample"), SAMPLES, ids=lambda each: getattr(each, "name", ""))
@settings(max_examples=300)
@given(random=st.randoms(use_true_random=True))
def test_damage(tmp_path_factory, reader, sample, random):
    pieces = re.findall(r'"[^"]*"|\w+|\W', sample.read_text())
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(pieces))
        pieces[at : at + random.choice([0, 1, 1, 1, 5])] = [
            random.choice(random.choice([REPLACEMENTS, pieces]))
        ]
    (path := tmp_path_factory.getbasetemp() / f"damaged{sample.suffix}").write_text("".join(pieces))
    try:
        instances = list(reader.read(path))
    except InputError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
        return
    for instance in instances:
        assert len(instance["words"]) > 0
        if reader is SEGMENTS:
            units = Units.at_punctuation(paragraph := instance["paragraph"].record)
            sentences = from_actions(units, to_actions(units, paragraph.sentences))
            assert sentences[-1].end == len(paragraph.tokens)
