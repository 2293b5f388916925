"""Event-based text segmentation (Wang et al. 2021): its labels and its inference.

A segmentation is the sorted list of the sentences that end a segment, the last sentence left out.
"""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

from my_library.subevents.documents import COREF, PARENT_CHILD


def reduce_links(relations: NDArray) -> list[tuple[int, int]]:
    """The fewest links that close to ``relations``, whichever of them were annotated.

    An event is linked to each of its direct subevents once, where their mentions are nearest.

    >>> from my_library.subevents.documents import close
    >>> reduce_links(close(4, [(0, 1), (1, 2), (0, 2)], [(0, 3)]))
    [(0, 1), (1, 2)]
    """
    from scipy.sparse import csr_array

    above = csr_array(relations == PARENT_CHILD, dtype=numpy.int32)
    parents, children = (above > above @ above).nonzero()
    first_mention = (relations == COREF).argmax(axis=1).tolist() if len(relations) else []
    links: dict[tuple[int, int], tuple[int, int]] = {}
    pairs = zip(parents.tolist(), children.tolist(), strict=True)
    for parent, child in sorted(pairs, key=lambda pair: (abs(pair[0] - pair[1]), pair)):
        links.setdefault((first_mention[parent], first_mention[child]), (parent, child))
    return sorted(links.values())


def _components(links: list[tuple[int, int]]) -> list[list[int]]:
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet(event for link in links for event in link)
    for link in links:
        groups.merge(*link)
    return list(map(sorted, groups.subsets()))


def label_boundaries(
    subevent_links: list[tuple[int, int]], sentence_of: Sequence[int], num_sentences: int
) -> list[int]:
    """The labeller of section 5.1. ``sentence_of`` gives each event's sentence.

    An event complex is a connected set of links; a lone complex loses its root and falls apart.
    Two complexes that overlap are separated if ignoring one event is enough, and merged otherwise.

    >>> label_boundaries([(0, 1), (2, 3)], sentence_of=[0, 1, 2, 3], num_sentences=4)
    [1]
    >>> label_boundaries([(0, 2), (0, 4), (1, 3), (1, 5)], range(6), num_sentences=6)
    []
    """
    complexes = _components(subevent_links)
    if len(complexes) == 1:
        root = min(set(complexes[0]) - {child for _, child in subevent_links})
        rest = [link for link in subevent_links if link[0] != root]
        complexes = _components(rest + [(at, at) for at in complexes[0]])
        complexes.remove([root])
    groups: list[list[int]] = []
    for sentences in sorted(sorted(sentence_of[at] for at in each) for each in complexes):
        last = groups[-1] if groups else [-1]
        if last[-1] < sentences[0]:
            groups.append(sentences)
        elif len(last) > 1 and last[-2] < sentences[0]:
            groups[-1:] = [last[:-1], sentences]
        elif len(sentences) > 1 and last[-1] < sentences[1]:
            groups.append(sentences[1:])
        else:
            groups[-1] = sorted(last + sentences)
    return [group[-1] for group in groups if group[-1] < num_sentences - 1]


def same_segment(boundaries: Sequence[int], sentence_of: Sequence[int]) -> NDArray:
    """(num_events, num_events): the paper's z, true for two events of one segment."""
    segments = numpy.searchsorted(boundaries, sentence_of)
    return segments[:, None] == segments


def infer_boundaries(
    same_as_next: Sequence[float], sentence_of: Sequence[int], threshold: float
) -> list[int]:
    """Section 4.3: a segment ends with an event's sentence if the next event is likely elsewhere.

    The paper has z the wrong way round there; z = 1 is "same segment", as in its section 3.

    >>> infer_boundaries([0.1, 0.2, 0.9], sentence_of=[0, 0, 2, 3], threshold=0.5)
    [0]
    """
    steps = zip(same_as_next, sentence_of, sentence_of[1:], strict=False)
    return [here for same, here, following in steps if here < following and same < threshold]
