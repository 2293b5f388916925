from itertools import permutations

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from my_library import InputError
from my_library.nn.scores import Scores
from my_library.subevents.decoding import count_violations, decode_hierarchy, decode_pairwise
from my_library.subevents.documents import COREF, PARENT_CHILD, Event, close
from my_library.subevents.eventseg import label_boundaries
from my_library.subevents.hierarchy import build_forest, direct_links
from my_library.subevents.metrics import score_relations

MIRROR = numpy.array([1, 0, 2, 3])


def random_probabilities(size, seed):
    logits = 2 * numpy.random.default_rng(seed).normal(size=(size, size, 4))
    weights = numpy.exp(logits + logits.transpose(1, 0, 2)[..., MIRROR])
    return weights / weights.sum(-1, keepdims=True)


@given(st.integers(1, 9), st.integers(0, 10_000))
def test_the_hierarchy_is_consistent_and_equals_its_forest(size, seed):
    relations = decode_hierarchy(random_probabilities(size, seed), 0.2, 0.5)
    assert (MIRROR[relations] == relations.T).all() and count_violations(relations)[0] == 0
    for i, j, k in permutations(range(size), 3):
        chain = {relations[i, j], relations[j, k]}
        if chain <= {PARENT_CHILD, COREF}:
            assert relations[i, k] == min(chain)
    clusters = build_forest([Event(at, 0, 1, "") for at in range(size)], relations)
    parents, corefs = [], []
    for cluster in clusters:
        corefs += [(cluster.events[0], each) for each in cluster.events]
        parents += [(cluster.events[0], child.events[0]) for child in cluster.children]
        clusters += cluster.children
    assert len(corefs) == size and (close(size, parents, corefs) == relations).all()


def test_direct_links_start_at_the_nearest_mention():
    events = [Event(f"e{at}", 0, 1, "") for at in range(5)]
    forest = build_forest(events, close(5, [(0, 1), (0, 3), (1, 2)], [(0, 4)]))
    assert sorted(direct_links(events, forest)) == [(0, 1), (1, 2), (4, 3)]


def test_certain_relations_are_recovered():
    gold = close(7, [(3, 0), (0, 5), (3, 6), (1, 2)], [(3, 4)])
    assert (decode_hierarchy(numpy.eye(4)[gold], 0.2, 0.5) == gold).all()
    assert (decode_pairwise(numpy.eye(4)[gold], 0.5) == gold).all()


def test_pairwise_decoding_can_contradict_itself():
    probabilities = numpy.eye(4)[close(3, [(0, 1), (1, 2)], [])]
    probabilities[0, 2], probabilities[2, 0] = [0.1, 0, 0, 0.9], [0, 0.1, 0, 0.9]
    assert count_violations(decode_pairwise(probabilities, 0.5)) == (1, 1)
    assert count_violations(decode_hierarchy(probabilities, 0.2, 0.5)) == (0, 1)


def test_micro_f1_counts_every_pair():
    scores = Scores()
    # One of three gold links is found, one is reversed, and a NoRel pair is linked.
    score_relations(
        scores, close(5, [(0, 1), (2, 0), (3, 4)], []), close(5, [(0, 1), (0, 2), (0, 3)], [])
    )
    metrics = scores.get_metrics(detailed=["f1"])
    assert (metrics["precision"], metrics["recall"]) == (1 / 4, 1 / 3)
    assert metrics["f1_40"] == pytest.approx(2 / (3 + 2 + 2 * 0.4))


@pytest.mark.parametrize(
    ("links", "boundaries"),
    [
        ([], []),
        ([(0, 1), (3, 4)], [1, 4]),
        ([(0, 1), (0, 4), (2, 3), (2, 5)], [1]),  # apart once event 4 is ignored
        ([(0, 1), (1, 2), (0, 3), (3, 5)], [2]),  # a lone complex loses its root
    ],
)
def test_eventseg_labels(links, boundaries):
    assert label_boundaries(links, range(6), 6) == boundaries


@pytest.mark.parametrize("size", [0, 1, 1000])
def test_documents_of_any_size(subevents, size):
    text = "Storms hit. " * max(size, 1)
    result = subevents(text, events=[(12 * at, 12 * at + 6) for at in range(size)])
    clusters = list(result.hierarchy)
    for cluster in clusters:
        clusters += cluster.children
    assert sorted(each for cluster in clusters for each in cluster.events) == sorted(
        e.id for e in result.events
    )
    assert len(result.events) == size and (size > 1 or not result.relations)
    assert (result.segments[0].start, result.segments[-1].end) == (0, len(text) - 1)


def test_empty_and_oversized_documents(subevents):
    assert subevents("").events == subevents("").segments == []
    with pytest.raises(InputError, match="3,001 events, and the limit is 3,000"):
        subevents("a " * 3001, events=[(2 * at, 2 * at + 1) for at in range(3001)])
