"""The paper's inputs for an event: the sentence pair around it, and its part of speech."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from typing import Any

import torch
from torch import Tensor

from my_library.errors import InputError
from my_library.nn.fields import Words
from my_library.subevents.documents import Event
from my_library.subevents.layout import Layout

UPOS = """ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X
    SPACE""".split()
MAX_PAIRED_EVENTS = 300


def encode_sentence_pairs(
    encode: Callable[[Sequence[Words]], Tensor], layout: Layout, events: Sequence[Event]
) -> Tensor:
    """(num_events, num_events, dim): event i, encoded with the sentences of i and j alone.

    Event pairs that have the same sentences share one pass.
    """
    if len(events) > MAX_PAIRED_EVENTS:
        raise InputError(
            f"the document has {len(events):,} events, and a model with the sentence_pair context "
            f"takes {MAX_PAIRED_EVENTS}"
        )
    sentence_of = list(map(layout.sentence_of, events))
    own_words = [range(*layout.words_of(event)) for event in events]
    words = {
        sentence: {*range(*layout.words_in(*layout.sentences[sentence]))}
        for sentence in sentence_of
    }
    for sentence, own in zip(sentence_of, own_words, strict=True):
        words[sentence].update(own)
    pairs = list(combinations_with_replacement(sorted(words), 2))
    contexts = [sorted(words[a] | words[b]) for a, b in pairs]
    encoded = encode([[layout.tokens[at].form for at in context] for context in contexts])
    vectors: dict[tuple[int, int], Tensor] = {}
    for (a, b), context, states in zip(pairs, contexts, encoded, strict=True):
        for event, sentence in enumerate(sentence_of):
            if sentence in (a, b):
                start = context.index(own_words[event][0])
                vectors[event, a + b - sentence] = states[start:][: len(own_words[event])].mean(0)
    rows = [[vectors[event, other] for other in sentence_of] for event in range(len(events))]
    return torch.stack(list(map(torch.stack, rows)))


@cache
def load_tagger() -> Any:
    import spacy

    if not spacy.util.is_package("en_core_web_sm"):
        raise InputError("pos_features needs a tagger: python -m spacy download en_core_web_sm")
    return spacy.load("en_core_web_sm", exclude=["parser", "lemmatizer", "ner"])


@lru_cache(maxsize=4096)
def _tag(words: tuple[str, ...]) -> list[int]:
    from spacy.tokens import Doc

    tagger = load_tagger()
    return [UPOS.index(token.pos_ or "X") for token in tagger(Doc(tagger.vocab, list(words)))]


def parts_of_speech(layout: Layout, events: Sequence[Event]) -> Tensor:
    """(num_events, 18), one-hot: spaCy's tag for each trigger's first word."""
    tags = _tag(tuple(token.form for token in layout.tokens))
    return torch.eye(len(UPOS))[[tags[layout.words_of(event)[0]] for event in events]]
