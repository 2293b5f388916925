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


def test_an_english_guess_stays_if_it_is_a_word():
    choose = EnglishLexicon().choose
    assert (choose("nodding", "VERB", "nodd"), choose("saw", "VERB", "saw")) == ("nod", "saw")
