"""Find reporting clauses, as in "Yes, said Ann, tomorrow", where no quotes set them off."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from my_library.segmentation.clause_rules import rules_for
from my_library.segmentation.enclosures import Enclosure
from my_library.segmentation.spans import Paragraph
from my_library.text.languages import Language
from my_library.text.marks import DOUBLE_QUOTES
from my_library.text.pairing import Pairing, Range
from my_library.text.tokens import Token, is_punctuation

_MAX_WORDS = 12


def _words_to_mark(tokens: Sequence[Token], start: int, limit: int) -> list[str]:
    forms = (tokens[at].form for at in range(start, min(limit, len(tokens))))
    return list(takewhile(lambda form: not is_punctuation(form), forms))


def reporting_clauses(
    tokens: Sequence[Token], language: Language, within: Range
) -> Iterator[Range]:
    """From a verb of saying after a mark, or from its subject, to the next mark."""
    for at in range(*within):
        if tokens[at].form in language.saying_verbs:
            has_subject = not language.verb_comes_first and not is_punctuation(tokens[at - 1].form)
            if (start := at - has_subject) > 0 and tokens[start - 1].form in (",", "?", "!"):
                yield start, start + len(_words_to_mark(tokens, start, start + _MAX_WORDS))


def mend_speech(tokens: Sequence[Token], language: Language, is_spoken: list[bool]) -> list[bool]:
    """A reporting clause is not spoken, and a main clause after it resumes what it interrupted."""
    opens = rules_for(language.code).opens
    for start, end in reporting_clauses(tokens, language, (0, len(tokens))):
        is_spoken[start:end] = [False] * (end - start)
        if is_spoken[start - 2] and end < len(tokens) and tokens[end].form == ",":
            words = _words_to_mark(tokens, end + 1, len(tokens))
            is_main = words and words[0].title() in language.sentence_starts and not opens(words)
            if is_main and words[0] not in language.conjunctions:
                is_spoken[end + 1 : end + 1 + len(words)] = [True] * len(words)
    return is_spoken


def lone_speech(tokens: Sequence[Token], language: Language, pairing: Pairing) -> Iterator[Range]:
    """What a double quote without a partner governs, as far as a reporting clause or a colon."""
    for start, end in pairing.after_opener:
        if not start or tokens[start].form in DOUBLE_QUOTES:
            yield start, next(reporting_clauses(tokens, language, (start, end)), (end,))[0]
    for start, end in pairing.before_closer:
        if end == len(tokens) or tokens[end - 1].form in DOUBLE_QUOTES:
            edges = [last for _, last in reporting_clauses(tokens, language, (start, end))]
            edges += [at for at in range(start, end) if tokens[at].form == ":"][:1]
            yield max([start, *edges]), end


def without_bare(
    paragraph: Paragraph, enclosures: Iterable[Enclosure], is_marked: Sequence[bool]
) -> Iterator[Enclosure]:
    """Leave out speech that no mark, colon or reporting clause shows: narration says "I" too.

    ``is_marked`` says of each token whether a quote governs it.
    """
    tokens, _, language, surroundings = paragraph
    reports = reporting_clauses(tokens, language, (0, len(tokens)))
    # Where a speech may end before a reporting clause, or begin after one or after a colon.
    shown = {edge for start, end in reports for edge in (start, end + 1)}
    shown |= {at + 1 for at, token in enumerate(tokens) if token.form == ":"}
    shown |= {0} if surroundings.is_announced else set()
    for each in enclosures:
        if each.content != each[:2]:
            yield each
        elif is_marked[each.start] or each.start in shown or each.end in shown:
            shown.add(each.end)
            yield each
        else:
            yield from each.children
