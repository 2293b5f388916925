"""Read segment trees off Universal Dependencies trees."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from my_library.segmentation.rules import Range, apply_rules
from my_library.segmentation.spans import Paragraph
from my_library.text.conllu import Row, Sentence
from my_library.text.languages import Language

_CLAUSAL = ("acl", "advcl", "ccomp", "csubj")
_SENTENCES_PER_PARAGRAPH = 6
_VERB_FEATURES = re.compile(r"(?:VerbForm|PronType|Mood)=\w+")

# A word's offset, and its hashed tags.
WordTags = dict[int, tuple[int, ...]]
TAGS_PER_WORD = 3


def find_clauses(words: Sequence[Row]) -> dict[Range, str]:
    """The word ranges and relations of the subordinate clauses that nothing foreign interrupts."""
    below: list[list[int]] = [[] for _ in words]
    is_word = [word.upos != "PUNCT" for word in words]
    for index in filter(is_word.__getitem__, range(len(words))):
        ancestor = index
        while ancestor >= 0:
            below[ancestor].append(index)
            ancestor = int(words[ancestor].head) - 1
    marked = {word.head for word in words if word.deprel in ("mark", "cop")}
    clauses = {}
    for word, subtree in zip(words, below, strict=True):
        relation = word.deprel.partition(":")[0]
        is_infinitive = relation == "xcomp" and (word.upos in ("VERB", "AUX") or word.id in marked)
        if subtree and (relation in _CLAUSAL or is_infinitive):
            start, end = subtree[0], subtree[-1] + 1
            if sum(is_word[start:end]) == len(subtree):
                clauses[start, end] = relation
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


def read_paragraph(
    sentences: Sequence[Sentence], language: Language
) -> tuple[str, Paragraph, WordTags]:
    """The text of some sentences, its tree with their boundaries and clauses, and its tags."""
    text = ""
    offsets: list[int] = []
    character_ranges: list[Range] = []
    tags: WordTags = {}
    for sentence in sentences:
        surface, spans = sentence.surface()
        offsets.append(len(text))
        if (words := sentence.words)[0].head != "_":
            found = find_clauses(words)
            character_ranges += [
                (len(text) + spans[start][0], len(text) + spans[end - 1][1]) for start, end in found
            ]
            for (start, _), each in zip(spans, _tag_words(words, found), strict=True):
                tags.setdefault(len(text) + start, each)
        text += surface + " "
    tokens = language.tokenize(text)
    positions = [token.start for token in tokens]
    clauses = [(bisect_left(positions, a), bisect_left(positions, b)) for a, b in character_ranges]
    starts = [bisect_left(positions, offset) for offset in offsets]
    trees = apply_rules(tokens, language, lambda *_: clauses, starts)
    return text, Paragraph(tokens, trees, language), tags


def _tag_words(words: Sequence[Row], clauses: dict[Range, str]) -> Iterator[tuple[int, ...]]:
    """Each word's class, its relation and direction, and the innermost two clauses around it."""
    outer_first = sorted(clauses, key=lambda each: each[0] - each[1])
    for at, word in enumerate(words):
        kind = word.upos + "".join(_VERB_FEATURES.findall(word.feats))
        relation = f"{word.deprel.partition(':')[0]}{int(word.head) <= at}"
        around = "".join([clauses[a, b] for a, b in outer_first if a <= at < b][-2:])
        yield tuple(crc32(each.encode()) for each in (kind, relation, around))
