"""What the marks decide, for the rules and for any RNNG with an outliner."""

import re
from functools import cache

import pytest
import torch
from hypothesis import Phase, given, settings

import my_library
from my_library.segmentation.outliner import to_series
from my_library.segmentation.reader import SegmentReader
from my_library.segmentation.spans import Paragraph, walk
from my_library.segmentation.stretches import join_stretches
from my_library.segmentation.transitions import from_actions, to_actions
from my_library.text.pairing import pair_marks
from tests.support import GERMAN, assert_valid_trees, sketch, texts

load = cache(my_library.load)
MODELS = {"de": ("de-segmenter", "rules"), "en": ("en-segmenter", "en-rules")}
both = pytest.mark.parametrize("which", [0, 1], ids=["model", "rules"])


@pytest.fixture(scope="module")
def untrained(trained):
    segmenter = my_library.load(trained("rnng"))
    torch.manual_seed(0)
    for weights in segmenter._model.parameters():
        weights.data.normal_(std=0.3)
    return segmenter


@settings(max_examples=40, phases=[Phase.generate])
@given(text=texts.filter(lambda text: GERMAN.tokenize(text) and "\n" not in text))
def test_no_weights_can_break_a_pair(untrained, text):
    document = my_library.Document.from_text(text, lines="wrapped")
    trees = untrained(document)
    assert_valid_trees(text, trees)
    spans = {(node.start, node.end) for node in walk(trees) if node.label == "SEG"}
    for block in document.blocks[:1] * (len(document.blocks) == 1):
        tokens = untrained.language.tokenize(text, block.start, block.end)
        for first, last in pair_marks(tokens, untrained.language).pairs.items():
            start, end = tokens[first].start, tokens[last].end
            assert (start, end) in spans or not re.search(r"[^\W_]", text[start:end])


@given(text=texts.filter(GERMAN.tokenize))
def test_the_gold_actions_of_the_rows_rebuild_the_tree(untrained, text):
    gold = SegmentReader(language=GERMAN)._label(Paragraph(GERMAN.tokenize(text), [], GERMAN))
    model, series = untrained._model, to_series([gold])
    states = model.encode([[token.form for token in gold.tokens]], series)
    _, (stretches,), (contents,) = model.outliner.learn(states, series)
    rebuilt = [
        [
            sentence
            for row in stretch.rows
            for sentence in from_actions(
                row, to_actions(row, [s for s in content if s.start in row.edges[:-1]])
            )
        ]
        for stretch, content in zip(stretches, contents, strict=True)
    ]

    class Kinds(dict):
        def __missing__(self, key):
            return next(s.kind for s in walk(gold.sentences) if s[:3] == ("SEG", *key[:2]))

    assert join_stretches(gold, stretches, rebuilt, Kinds()) == gold.sentences


@both
@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        (
            "de",
            "Sie erzählte: „Wir fuhren früh.\n\nDer See lag still.\n\nMehr nicht.“ Er nickte.",
            "{Sie erzählte : [speech „ {Wir fuhren früh .}]} {[speech {Der See lag still .}]} "
            "{[speech {Mehr nicht .} “]} {Er nickte .}",
        ),
        (
            "en",
            '"We left early. It was dark.\n\n"The lake lay still.\n\n"That is all," she said.',
            '{[speech " {We left early .} {It was dark .}]} {[speech " {The lake lay still .}]} '
            '{[speech " {That is all ,} "] she said .}',
        ),
        (
            "en",
            "'The girls' hats and the cats' bowls are gone,' said Ann. 'Look!'",
            "{[speech ' {The girls ' hats and the cats' bowls are gone ,} '] said Ann .} "
            "{[speech ' {Look !} ']}",
        ),
        (
            "en",
            "‘We left early. It was dark, and the cooks’ fire was out.\n\n"
            "‘The boys’ hats were lost.\n\n‘That is all.’",
            "{[speech ‘ {We left early .} {It was dark , and the cooks ’ fire was out .}]} "
            "{[speech ‘ {The boys ’ hats were lost .}]} {[speech ‘ {That is all .} ’]}",
        ),
        (
            "en",
            "‘Hard Times’ lay on the desk.\n\n‘Read it.’",
            "{[quoted ‘ Hard Times ’] lay on the desk .} {[speech ‘ {Read it .} ’]}",
        ),
        (
            "en",
            "“I sang this:\n\n    Roses are red,\n    Violets blue.\n\n“That was all.”",
            "{[speech “ {I sang this :}]} {[speech {Roses are red , Violets blue .}]} "
            "{[speech “ {That was all .} ”]}",
        ),
        (
            "en",
            "It rained 'til noon in '92. The cooks' aprons were wet.",
            "{It rained 'til noon in '92 .} {The cooks' aprons were wet .}",
        ),
        (
            "de",
            "»Nimm Punkt a) oder (das da«, sagte er.",
            "{[speech » {Nimm Punkt a ) oder ( das da} «] , sagte er .}",
        ),
        (
            "de",
            "Sie las den »Zauberberg« (zweimal) im Zug.",
            "{Sie las den [quoted » Zauberberg «] [insertion ( zweimal )] im Zug .}",
        ),
    ],
)
def test_marks(which, code, text, expected):
    assert sketch(load(MODELS[code][which])(text)) == expected


@both
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('The board is 12" wide. The shelf is 10" deep.', []),
        ('"Bring the 12" record," she said.', ['"Bring the 12" record,"']),
        ("“Bring the 12” record,” she said.", ["“Bring the 12” record,”"]),
        ('He read "1984" and then "Emma" again.', ['"1984"', '"Emma"']),
    ],
)
def test_inch_marks_are_no_quotes(which, text, expected):
    nodes = walk(load(MODELS["en"][which])(text))
    found = [text[each.start : each.end] for each in nodes if each.kind in ("speech", "quoted")]
    assert found == expected


@both
def test_tokenised_text_keeps_its_narration_after_a_repeated_mark(which):
    text = '" We left . " It was dark , " said Ann . The inn lay ahead . " Go on , " said Tom .'
    assert "{The inn lay ahead .}" in sketch(load(MODELS["en"][which])(text))


@both
@pytest.mark.parametrize("after", ["»Ach«, sagte er.", "Er nickte.\n\n" * 9, "Nein«, rief er."])
def test_a_long_speech_keeps_its_last_paragraph_whatever_follows(which, after):
    text = f"»Wir fuhren früh.\n\nDer See lag still. Es war kalt.«\n\n{after}"
    trees = load(MODELS["de"][which])(text)
    assert sketch(trees[1:2]) == "{[speech {Der See lag still .} {Es war kalt .} «]}"


@both
def test_a_lost_closing_mark_does_not_reach_the_next_speech(which):
    text = "»Ich gehe jetzt.\n\nDer Abend war kalt, und die Straße lag leer.\n\n»Bleib«, rief er."
    assert "speech" not in sketch(load(MODELS["de"][which])(text)[1:2])


@both
@pytest.mark.parametrize(
    ("code", "text", "resumes"),
    [
        ("de", "»Kommst du?« fragte er, »oder bleibst du?«", True),
        ("de", "»Halt!« rief sie, »das ist mein Hut.«", True),
        ("de", "»Ja«, sagte Anna, und Paul antwortete, »nein.«", False),
        ("en", '"Stop!" she cried, "that is my hat."', True),
        ("en", '"Well," said he, and smiled, "we shall see."', True),
        ("en", '"Yes," said Ann, and Paul answered, "No."', False),
        ("en", '"Yes," said Ann, but Paul cried, "No."', False),
        ("en", '"Yes," said Ann; Paul answered, "No."', False),
        ("en", '"Yes," said Ann, and her brother answered, "No."', False),
        ("en", '"Yes," he said, but then he added, "I hope so."', True),
        ("en", '"Well," said Ann, when Paul returned, "we may go."', True),
        ("en", 'Ann said, "Yes," and Paul said, "No."', False),
        ("en", '"Yes," said Ann; "no," said Paul.', False),
    ],
)
def test_continues(which, code, text, resumes):
    trees = load(MODELS[code][which])(text)
    assert [node.kind for node in walk(trees)].count("speech") == 2
    assert any(node.continues is not None for node in walk(trees)) == resumes


@pytest.mark.parametrize("model", ["de-parser-fast"])
def test_parse_marks_speech(model):
    text = "Er rief: »Geh zum Tor.\n\nWarte 5 Min. Dort ist es kalt.« Sie ging."
    rows = (line.split("\t") for each in load(model)(text) for line in each.to_conllu().split("\n"))
    spoken = " ".join(row[1] for row in rows if "Speech=Yes" in row[-1].split("|"))
    assert spoken.replace(" .", ".") == "» Geh zum zu dem Tor. Warte 5 Min. Dort ist es kalt. «"


def test_one_warning_for_a_text(rules, caplog):
    rules("Er ging (bald.\n\n" * 5)
    assert caplog.messages == [
        "text: cannot balance the ( at offset 8, the ( at offset 24, the ( at offset 40 and 2 more"
    ]


def test_a_batch_without_a_segment_reaches_the_weights_for_kinds(untrained):
    gold = SegmentReader(language=GERMAN)._label(Paragraph(GERMAN.tokenize("Es taut."), [], GERMAN))
    model, series = untrained._model, to_series([gold])
    loss, *_ = model.outliner.learn(model.encode([["Es", "taut", "."]], series), series)
    gradients = torch.autograd.grad(loss, list(model.outliner.kind_scorer.parameters()))
    assert not any(each.any() for each in gradients)
