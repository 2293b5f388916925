"""Read segment trees off Universal Dependencies trees."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from my_library.segmentation.rules import Range, apply_rules
from my_library.segmentation.spans import Paragraph
from my_library.text.conllu import Row, Sentence
from my_library.text.tokens import tokenize

_CLAUSAL = ("acl", "advcl", "ccomp", "csubj")
_SENTENCES_PER_PARAGRAPH = 6


def find_clauses(words: Sequence[Row]) -> list[Range]:
    """The word ranges of the subordinate clauses that nothing foreign interrupts."""
    below: list[list[int]] = [[] for _ in words]
    is_word = [word.upos != "PUNCT" for word in words]
    for index in filter(is_word.__getitem__, range(len(words))):
        ancestor = index
        while ancestor >= 0:
            below[ancestor].append(index)
            ancestor = int(words[ancestor].head) - 1
    marked = {word.head for word in words if word.deprel in ("mark", "cop")}
    clauses = []
    for word, subtree in zip(words, below, strict=True):
        relation = word.deprel.partition(":")[0]
        is_infinitive = relation == "xcomp" and (word.upos in ("VERB", "AUX") or word.id in marked)
        if subtree and (relation in _CLAUSAL or is_infinitive):
            start, end = subtree[0], subtree[-1] + 1
            if sum(is_word[start:end]) == len(subtree):
                clauses.append((start, end))
    return clauses


def group_sentences(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """A treebank's paragraphs: those that it marks, or else runs of a few sentences."""
    group: list[Sentence] = []
    has_marks = False
    for sentence in sentences:
        is_marked = any(comment.startswith("# newpar") for comment in sentence.comments)
        has_marks |= is_marked
        is_full = not has_marks and len(group) == _SENTENCES_PER_PARAGRAPH
        if group and (is_marked or is_full):
            yield group
            group = []
        group.append(sentence)
    if group:
        yield group


def read_paragraph(sentences: Sequence[Sentence]) -> tuple[str, Paragraph]:
    """The text of some sentences and its tree, with their boundaries and their clauses."""
    text = ""
    offsets: list[int] = []
    character_ranges: list[Range] = []
    for sentence in sentences:
        surface, spans = sentence.surface()
        offsets.append(len(text))
        if sentence.words[0].head != "_":
            character_ranges += [
                (len(text) + spans[start][0], len(text) + spans[end - 1][1])
                for start, end in find_clauses(sentence.words)
            ]
        text += surface + " "
    tokens = tokenize(text)
    positions = [token.start for token in tokens]
    clauses = [(bisect_left(positions, a), bisect_left(positions, b)) for a, b in character_ranges]
    starts = [bisect_left(positions, offset) for offset in offsets]
    return text, Paragraph(tokens, apply_rules(tokens, lambda *_: clauses, starts))


def read_word_tags(sentences: Sequence[Sentence]) -> dict[int, tuple[int, int]]:
    """Each word's class and relation as hashes, by its offset in ``read_paragraph``'s text."""
    tags: dict[int, tuple[int, int]] = {}
    offset = 0
    for sentence in sentences:
        surface, spans = sentence.surface()
        for word, (start, _) in zip(sentence.words, spans, strict=True):
            if word.head != "_":
                kind = word.upos + "".join(
                    re.findall(r"(?:VerbForm|PronType|Mood)=\w+", word.feats)
                )
                relation = f"{word.deprel.partition(':')[0]}{int(word.head) < int(word.id)}"
                tags.setdefault(offset + start, (crc32(kind.encode()), crc32(relation.encode())))
        offset += len(surface) + 1
    return tags
