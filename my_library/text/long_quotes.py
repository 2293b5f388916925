"""Follow a quotation from one paragraph into the next.

In the German convention it opens once and closes once. In the English one, each of its paragraphs
opens it again.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, tee

from my_library.text.documents import RUNNING_KINDS, Block, Document
from my_library.text.languages import Language
from my_library.text.marks import DOUBLE_QUOTES, QUOTES, direction
from my_library.text.pairing import Surroundings, pair_marks
from my_library.text.tokens import Token

# How many paragraphs may lie between two marks, and how many between a lone mark and the edge of a
# text, which may be an excerpt that begins or ends within a speech.
MAX_PARAGRAPHS = 60
_DOUBTFUL_PARAGRAPHS = 6


def tokenize_blocks(
    document: Document, language: Language
) -> Iterator[tuple[list[Token], Surroundings]]:
    """Each block's tokens and surroundings.

    A quotation in the running text passes over headings, notes and other matter: they are no part
    of it, and their marks do not end it.
    """

    def follow(blocks: Sequence[Block]) -> Iterator[tuple[list[Token], Surroundings]]:
        text = document.running_text
        tokenized, ahead = tee(language.tokenize(text, each.start, each.end) for each in blocks)
        return zip(tokenized, find_surroundings(ahead, language, blocks), strict=True)

    running = follow([each for each in document.blocks if each.kind in RUNNING_KINDS])
    for kind, run in groupby(document.blocks, lambda each: each.kind):
        blocks = list(run)
        yield from islice(running, len(blocks)) if kind in RUNNING_KINDS else follow(blocks)


def find_surroundings(
    paragraphs: Iterable[Sequence[Token]], language: Language, blocks: Sequence[Block] = ()
) -> Iterator[Surroundings]:
    """One for each paragraph, after reading a bounded number of paragraphs ahead.

    With the paragraphs' ``blocks``, a quotation goes on in a new chapter only if it opens again
    there, and verse within it need not open it again.

    >>> from my_library.configs import load_language
    >>> german = load_language("de")
    >>> paragraphs = map(german.tokenize, ["»Eins.", "Zwei.", "Drei.«"])
    >>> [each[:2] for each in find_surroundings(paragraphs, german)]
    [(None, True), ('»', True), ('»', False)]
    """
    ahead, behind = tee(paragraphs)
    is_announced = False
    followed = _follow_quotes(ahead, language, blocks)
    for quotes, tokens in zip(followed, behind, strict=True):
        yield quotes._replace(is_announced=True) if is_announced else quotes
        is_announced = any(token.form == ":" for token in tokens[-2:])


def first_announced(tokens: Sequence[Token], surroundings: Surroundings) -> int:
    """The first token that a colon announces as a sentence without quotes, or else the end."""
    forms = [token[0] for token in tokens]
    if surroundings.is_announced and forms and forms[0] not in QUOTES:
        return 0
    after = (at for at, form in enumerate(forms[:-1], start=1) if form == ":")
    return (
        next((at for at in after if forms[at][0].isupper()), len(forms))
        if ":" in forms
        else len(forms)
    )


def _follow_quotes(
    paragraphs: Iterable[Sequence[Token]], language: Language, blocks: Sequence[Block]
) -> Iterator[Surroundings]:
    # The open mark at the start of each paragraph since the last one that had a quote.
    waiting: list[str | None] = []
    opener = None
    # How many of those paragraphs, after the first, could have opened the quotation again.
    missed = 0
    for number, tokens in enumerate(paragraphs):
        is_repeated = bool(tokens) and tokens[0].form == opener and direction(tokens, 0) >= 0
        goes_on = is_repeated and not missed
        is_new = bool(blocks) and blocks[number].chapter != blocks[max(number - 1, 0)].chapter
        if len(waiting) > MAX_PARAGRAPHS or is_new and not goes_on:
            yield from _unlinked(waiting)
            waiting, opener = [], None
        pairing = pair_marks(tokens, language, Surroundings(opener))
        if opener and (pairing.closes_earlier or goes_on):
            yield from (Surroundings(each, True) for each in waiting)
            waiting, opener = [], None if is_repeated else opener
        elif pairing.closes_earlier:
            is_cut = number == len(waiting) <= _DOUBTFUL_PARAGRAPHS
            yield from (each._replace(is_closed_later=is_cut) for each in _unlinked(waiting))
            waiting = []
        elif pairing.left_open != opener or _has_quote(tokens, opener):
            yield from _unlinked(waiting)
            waiting, opener = [], None
        is_verse = bool(blocks) and blocks[number].kind == "verse"
        missed = missed + (not is_verse) if waiting else 0
        waiting.append(opener)
        opener = pairing.left_open
    is_cut = len(waiting) <= _DOUBTFUL_PARAGRAPHS + 1
    yield from map(Surroundings, waiting) if is_cut else _unlinked(waiting)


def _unlinked(waiting: list[str | None]) -> Iterator[Surroundings]:
    """A mark that is open at the first paragraph's start was closed there, and so still counts."""
    return (Surroundings(None if at else each) for at, each in enumerate(waiting))


def _has_quote(tokens: Sequence[Token], opener: str | None) -> bool:
    """Within an open quotation, one of another style is an inner one."""
    marks = {opener} if opener else DOUBLE_QUOTES
    return not marks.isdisjoint([token[0] for token in tokens])


def surroundings_of_parts(
    tokens: Sequence[Token], language: Language, whole: Surroundings, parts: Iterable[range]
) -> Iterator[Surroundings]:
    """What some parts of a paragraph need to know to be read alone. No pair may cross an edge."""
    pairing, announced = pair_marks(tokens, language, whole), first_announced(tokens, whole)
    # For the gap before each token, and that after the last.
    openers: list[str | None] = [None] * (len(tokens) + 1)
    is_closed_later = [False] * len(tokens) + [whole.is_closed_later]
    for start, end in pairing.passing + pairing.after_opener:
        is_earlier = start == 0 and bool(whole.opener)
        first = 0 if is_earlier else start + 1
        openers[first:end] = [whole.opener if is_earlier else tokens[start].form] * (end - first)
    for start, end in pairing.passing + pairing.before_closer:
        is_closed_later[start + 1 : end] = [True] * (end - start - 1)
    for part in parts:
        yield Surroundings(openers[part.start], is_closed_later[part.stop], announced <= part.start)
