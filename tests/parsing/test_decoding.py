from itertools import product

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from my_library.parsing.core_relations import keep_one_of_each
from my_library.parsing.lexicon import EnglishLexicon, GermanLexicon

RELATIONS = dict(enumerate(["obl", "nsubj", "csubj:pass", "obj", "nsubj:outer"]))


def is_allowed(labels):
    return sum(each in (1, 2) for each in labels) <= 1 and list(labels).count(3) <= 1


@given(st.integers(0, 10_000))
def test_rivals_get_the_best_relations_that_are_allowed(seed):
    scores = numpy.random.default_rng(seed).normal(size=(4, 5))
    scores[:, 1] += 10
    best = max(
        filter(is_allowed, product(range(5), repeat=3)),
        key=lambda labels: scores[range(3), labels].sum(),
    )
    keep_one_of_each(scores, numpy.array([7, 7, 7, 9]), RELATIONS)
    assert scores.argmax(axis=1).tolist() == [*best, 1]


@pytest.mark.parametrize(
    ("form", "upos", "guess", "lemma"),
    [
        ("warst", "AUX", "warsen", "sein"),
        ("zugenommen", "VERB", "zunommen", "zunehmen"),
        ("flog", "VERB", "fliehen", "fliegen"),
        ("dachte", "VERB", "dachen", "denken"),
        ("stand", "VERB", "stand", "stehen"),
        ("gehört", "VERB", "gehören", "gehören"),
        ("gehört", "VERB", "hören", "hören"),
        ("hereinzubringen", "VERB", "hereinzubringen", "hereinbringen"),
        ("entgegenhob", "VERB", "entgegenhob", "entgegenheben"),
        ("liess", "VERB", "liessen", "lassen"),
        ("faßte", "VERB", "faßen", "fassen"),
        ("gieng", "VERB", "giengen", "gehen"),
        ("Hab'", "AUX", "hab'", "haben"),
        ("geblorkt", "VERB", "geblorkt", "blorken"),
        ("dazu" * 40 + "kam", "VERB", "x", "x"),
        ("gehts", "VERB", "gehts", "gehen"),
        ("dunkle", "ADJ", "dunkl", "dunkel"),
        ("geplante", "ADJ", "geplante", "geplant"),
        ("Nächte", "NOUN", "Nächt", "Nacht"),
        ("Leuchtturmhäusern", "NOUN", "Leuchtturmhäuser", "Leuchtturmhaus"),
        ("Halle", "NOUN", "Halle", "Halle"),
    ],
)
def test_the_lexicon_mends_a_guess(form, upos, guess, lemma):
    assert GermanLexicon().choose(form, upos, guess) == lemma


@pytest.mark.parametrize(
    ("form", "upos", "guess", "lemma"),
    [
        ("nodding", "VERB", "nodd", "nod"),
        ("lit", "VERB", "lid", "light"),
        ("lit", "VERB", "lite", "light"),
        ("Wore", "VERB", "wore", "wear"),
        ("noting", "VERB", "not", "note"),
        ("imagining", "VERB", "imagin", "imagine"),
        ("finest", "ADJ", "fin", "fine"),
        ("saw", "VERB", "saw", "saw"),
        ("gone", "VERB", "go", "go"),
        ("thought", "VERB", "think", "think"),
        ("singing", "VERB", "sing", "sing"),
        ("developed", "VERB", "develop", "develop"),
        ("mixed", "VERB", "mix", "mix"),
        ("leaves", "NOUN", "leaf", "leaf"),
        ("worse", "ADJ", "bad", "bad"),
    ],
)
def test_an_english_guess_stays_if_the_form_can_be_made_of_it(form, upos, guess, lemma):
    assert EnglishLexicon().choose(form, upos, guess) == lemma
