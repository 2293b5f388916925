"""New training paragraphs, put together from the parts of old ones."""

from collections.abc import Iterator, Sequence
from random import Random

from more_itertools import split_when

from my_library.segmentation.damage import restyle_dashes, to_spaced, to_tokens
from my_library.segmentation.spans import SEG, Paragraph, Span, shifted, trim
from my_library.text.tokens import Token, is_punctuation

_MAX_INSERTED_WORDS = 12


def mix_pieces(
    paragraphs: Sequence[Sequence[Token]], num_copies: int, random: Random
) -> Iterator[list[Token]]:
    """Copies in which half the runs of words after a comma give way to other such runs."""
    if not num_copies:
        return
    split = [
        list(split_when(to_spaced(each), lambda a, b: is_punctuation(a[0]) or is_punctuation(b[0])))
        for each in paragraphs
    ]
    places = [
        (row, at)
        for row, runs in enumerate(split)
        for at in range(1, len(runs))
        if runs[at - 1][0][0] == "," and not is_punctuation(runs[at][0][0])
    ]
    for _ in range(num_copies):
        copy = list(map(list, split))
        for row, at in random.sample(places, len(places) // 2):
            other_row, other_at = random.choice(places)
            copy[row][at] = split[other_row][other_at]
        yield from (to_tokens([form for run in runs for form in run]) for runs in copy)


def insert_sentence(paragraph: Paragraph, random: Random) -> Paragraph | None:
    """Repeat a short, plain sentence between dashes in another, before a comma or a word."""
    tokens, sentences, language = paragraph
    plain = [
        (start, end)
        for start, end in (trim(tokens, each.start, each.end) for each in sentences)
        if 0 < end - start <= _MAX_INSERTED_WORDS
        and not any(is_punctuation(token.form) for token in tokens[start:end])
    ]
    host = random.choice(sentences)
    places = [
        at
        for at in range(host.start + 1, host.end - 1)
        if not is_punctuation(tokens[at - 1].form)
        and not any(child.start <= at < child.end for child in host.children)
    ]
    commas = [at for at in places if tokens[at].form == ","]
    places = commas if commas and random.random() < 0.7 else places
    if not plain or not places:
        return None
    at, (start, end) = random.choice(places), random.choice(plain)
    first, *rest = (token.form for token in tokens[start:end])
    words = ["—", first.lower() if first in language.sentence_starts else first, *rest, "—"]
    forms = to_spaced(tokens)
    forms[at:at] = [(word, True) for word in words]
    moved = shifted(sentences, at, len(words))
    children = moved[sentences.index(host)].children
    children.append(Span(SEG, at, at + len(words), []))
    children.sort(key=lambda child: child.start)
    return Paragraph(restyle_dashes(to_tokens(forms), random), moved, language)
