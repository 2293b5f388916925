import pytest

from my_library.configs import load_language
from my_library.segmentation.enclosures import as_speech
from my_library.segmentation.reporting import lone_speech, mend_speech, without_bare
from my_library.segmentation.spans import Paragraph
from my_library.text.pairing import pair_marks

GERMAN = load_language("de", for_segmenter=True)


@pytest.mark.parametrize(
    ("text", "num_spoken", "expected"),
    [
        ("Gut, sagte der Wirt, das geht.", 9, "Gut das geht"),
        ("Gut, sagte er, wir gehen heim.", 2, "Gut wir gehen heim"),
        ("Gut, sagte er, und ging heim.", 2, "Gut"),
        ("Gut, sagte er, als es dunkel wurde.", 2, "Gut"),
        ("Gut, sagte er, stand auf und ging.", 2, "Gut"),
    ],
)
def test_speech_around_a_reporting_clause(text, num_spoken, expected):
    tokens = GERMAN.tokenize(text)
    spoken = mend_speech(tokens, GERMAN, [at < num_spoken for at in range(len(tokens))])
    words = (t.form for t, each in zip(tokens, spoken, strict=True) if each and t.form.isalpha())
    assert " ".join(words) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("»Wir gehen, rief sie. Es war spät.", ["» Wir gehen ,"]),
        ("Es war spät. Sie rief: Wir gehen.«", [": Wir gehen . «"]),
        ("Sie fuhr nach ›Ulm.", []),
    ],
)
def test_what_a_lone_quote_governs(text, expected):
    tokens = GERMAN.tokenize(text)
    ranges = lone_speech(tokens, GERMAN, pair_marks(tokens, GERMAN))
    assert [" ".join(t.form for t in tokens[a:b]) for a, b in ranges] == expected


@pytest.mark.parametrize(
    ("text", "num_kept"),
    [("Ich bleibe. Komm her.", 0), ("Ich bleibe, rief er.", 1), ("Er rief: Ich bleibe.", 1)],
)
def test_speech_without_marks_needs_a_sign(text, num_kept):
    tokens = GERMAN.tokenize(text)
    start = [token.form for token in tokens].index("Ich")
    speech = as_speech(tokens, start, start + 3, [])
    kept = without_bare(Paragraph(tokens, [], GERMAN), [speech], [False] * len(tokens))
    assert len(list(kept)) == num_kept
