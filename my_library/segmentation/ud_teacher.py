"""Read segment trees off Universal Dependencies trees."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from zlib import crc32

from my_library.segmentation.rules import Known, apply_rules
from my_library.segmentation.spans import ADVERBIAL, COMPLEMENT, INFINITIVE, RELATIVE, Paragraph
from my_library.text.conllu import Row, Sentence
from my_library.text.languages import Language
from my_library.text.long_quotes import find_surroundings
from my_library.text.marks import QUOTES
from my_library.text.pairing import Range, Surroundings

SPEECH_FIELD = "Speech=Yes"
KIND_OF_RELATION = {
    "acl": RELATIVE,
    "advcl": ADVERBIAL,
    "ccomp": COMPLEMENT,
    "csubj": COMPLEMENT,
    "xcomp": INFINITIVE,
}
_SENTENCES_PER_PARAGRAPH = 6
_VERB_FEATURES = re.compile(r"(?:VerbForm|PronType|Mood)=\w+")

# A word's offset, and its hashed tags.
WordTags = dict[int, tuple[int, ...]]
TAGS_PER_WORD = 3
NO_TAGS = (-1,) * TAGS_PER_WORD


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
        is_verbal = relation != "xcomp" or word.upos in ("VERB", "AUX") or word.id in marked
        if subtree and relation in KIND_OF_RELATION and is_verbal:
            start, end = subtree[0], subtree[-1] + 1
            if sum(is_word[start:end]) == len(subtree):
                clauses[start, end] = relation
    return clauses


def _is_quotation(words: Sequence[Row], start: int, end: int) -> bool:
    """Whether a subtree lies within quotes that its governor is outside of."""
    heads = (int(word.head) - 1 for word in words[start:end] if word.deprel != "punct")
    governor = next((head for head in heads if not start <= head < end), start)
    between = (words[min(at, governor) : max(at, governor)] for at in (start, end - 1))
    return all(sum(word.form in QUOTES for word in each) % 2 for each in between)


def _begins_paragraph(sentence: Sentence) -> bool:
    return any(comment.startswith("# newpar") for comment in sentence.comments)


def group_sentences(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """A treebank's paragraphs: those that it marks, or else runs of a few sentences."""
    group: list[Sentence] = []
    has_marks = False
    for sentence in sentences:
        is_marked = _begins_paragraph(sentence)
        has_marks |= is_marked
        is_full = not has_marks and len(group) == _SENTENCES_PER_PARAGRAPH
        if group and (is_marked or is_full):
            yield group
            group = []
        group.append(sentence)
    if group:
        yield group


def read_treebank(
    sentences: Sequence[Sentence], language: Language
) -> Iterator[tuple[str, Paragraph, WordTags]]:
    """Each paragraph's text, its tree with the treebank's sentences and clauses, and its tags.

    If MISC marks speech anywhere, it says what is speech. Else the rules do.
    """
    groups = list(group_sentences(sentences))
    surfaces = [[sentence.surface() for sentence in group] for group in groups]
    texts = ["".join(text + " " for text, _ in each) for each in surfaces]
    tokenized = list(map(language.tokenize, texts))
    # Without paragraph marks, the sentences may be in any order.
    is_in_order = any(map(_begins_paragraph, sentences))
    linked = find_surroundings(tokenized, language) if is_in_order else repeat(Surroundings())
    has_speech = any(SPEECH_FIELD in row.misc for each in sentences for row in each.rows)
    rows = zip(groups, surfaces, texts, tokenized, linked, strict=False)
    for group, surface, text, tokens, surroundings in rows:
        known, tags = _read_labels(group, surface, [token.start for token in tokens])
        known = known if has_speech else known._replace(is_spoken=None)
        paragraph = Paragraph(tokens, [], language, surroundings)
        yield text, paragraph._replace(sentences=apply_rules(paragraph, known=known)), tags


def _read_labels(
    sentences: Sequence[Sentence], surfaces: list[tuple[str, list[Range]]], positions: list[int]
) -> tuple[Known, WordTags]:
    """``positions`` are the offsets of our tokens in the sentences' joined text."""
    offset, starts, is_spoken = 0, [], [False] * len(positions)
    clauses: dict[Range, str] = {}
    tags: WordTags = {}
    for sentence, (text, spans) in zip(sentences, surfaces, strict=True):
        starts.append(bisect_left(positions, offset))
        firsts, ends = ([bisect_left(positions, offset + s[at]) for s in spans] for at in (0, 1))
        for word, first, end in zip(words := sentence.words, firsts, ends, strict=True):
            if SPEECH_FIELD in word.misc:
                is_spoken[first:end] = [True] * (end - first)
        if words[0].head != "_":
            found = find_clauses(words)
            for (start, end), relation in found.items():
                # A parser often hangs the "but" of a main clause on the clause after it.
                start += words[start].upos == "CCONJ" and int(words[start].head) <= end
                if end - start > 1 and not (
                    relation == "ccomp" and _is_quotation(words, start, end)
                ):
                    clauses[firsts[start], ends[end - 1]] = KIND_OF_RELATION[relation]
            for (start, _), each in zip(spans, _tag_words(words, found), strict=True):
                tags.setdefault(offset + start, each)
        offset += len(text) + 1
    return Known(starts, clauses, is_spoken), tags


def _tag_words(words: Sequence[Row], clauses: dict[Range, str]) -> Iterator[tuple[int, ...]]:
    """Each word's class, its relation and direction, and the innermost two clauses around it."""
    outer_first = sorted(clauses, key=lambda each: each[0] - each[1])
    for at, word in enumerate(words):
        kind = word.upos + "".join(_VERB_FEATURES.findall(word.feats))
        relation = f"{word.deprel.partition(':')[0]}{int(word.head) <= at}"
        around = "".join([clauses[a, b] for a, b in outer_first if a <= at < b][-2:])
        yield tuple(crc32(each.encode()) for each in (kind, relation, around))
