import pytest
from hypothesis import given

from my_library.text.tokens import split_hyphens
from tests.support import GERMAN, texts


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("Haus- und Hoftür, 20.000 Euro (3,5%).", "Haus- und Hoftür , 20.000 Euro ( 3,5 % ) ."),
        ("Vgl. z.B. www.example.org/a.", "Vgl. z.B. www.example.org/a ."),
        ("Student(in) sah's ... oder?!", "Student(in) sah's ... oder ?!"),
        ("Ja👩\u200d🔧!", "Ja 👩\u200d🔧 !"),
        (
            "Geh' zu Hans’ Haus, 'sagte' er, wär' ich",
            "Geh' zu Hans’ Haus , ' sagte ' er , wär' ich",
        ),
        ("``Ja''--nein", "`` Ja '' -- nein"),
        ("Nord-\nOstsee, Ein-\nund Ausgang", "Nord-Ostsee , Ein- und Ausgang"),
    ],
)
def test_forms(text, forms):
    assert [token.form for token in GERMAN.tokenize(text)] == forms.split()


@given(texts)
def test_tokens_and_their_parts_cover_the_text(text):
    tokens = GERMAN.tokenize(text)
    for found in (tokens, [part for token in tokens for part in split_hyphens(text, token)]):
        assert "".join("".join(text[t.start : t.end] for t in found).split()) == "".join(
            text.split()
        )
        assert all(token.form.strip() for token in found)
