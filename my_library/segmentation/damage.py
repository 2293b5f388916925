"""Copies of a paragraph in another quotation style or with a lost mark, under the same tree.

Rules break on such text, which is the paper's reason for learning a segmenter at all.
"""

from collections.abc import Sequence
from random import Random

from my_library.segmentation.rules import is_dash
from my_library.segmentation.spans import Paragraph, has_word, shifted
from my_library.text.marks import DOUBLE_QUOTES, SINGLE_QUOTES, pair_marks, touches_previous
from my_library.text.tokens import Token, is_punctuation

# Outer and inner quotes.
_STYLES = [
    (("»", "«"), ("›", "‹")),
    (("„", "“"), ("‚", "‘")),
    (("„", "”"), ("‚", "’")),
    (("„", '"'), ("'", "'")),
    (("«", "»"), ("‹", "›")),
    (("“", "”"), ("‘", "’")),
    (("‘", "’"), ("“", "”")),
    (('"', '"'), ("'", "'")),
    (("'", "'"), ('"', '"')),
    (("``", "''"), ("`", "'")),
]
# Dashes, and whether they have spaces around them.
_DASHES = [*((dash, True) for dash in ("-", "--", "–", "—")), ("--", False), ("—", False)]


# A form, and whether a space comes before it.
Spaced = tuple[str, bool]


def to_spaced(tokens: Sequence[Token]) -> list[Spaced]:
    return [(token.form, not touches_previous(tokens, at)) for at, token in enumerate(tokens)]


def to_tokens(forms: Sequence[Spaced]) -> list[Token]:
    tokens: list[Token] = []
    for form, has_space in forms:
        start = tokens[-1].end + has_space if tokens else 0
        tokens.append(Token(form, start, start + len(form)))
    return tokens


def restyle(paragraph: Paragraph, random: Random) -> Paragraph:
    """Change all paired quotes to one other style, and all dashes too."""
    tokens = list(paragraph.tokens)
    outer, inner = random.choice(_STYLES)
    for pair in pair_marks(tokens, paragraph.language).pairs.items():
        form = tokens[pair[0]].form
        if form in DOUBLE_QUOTES or form in SINGLE_QUOTES:
            for at, new in zip(pair, outer if form in DOUBLE_QUOTES else inner, strict=True):
                tokens[at] = tokens[at]._replace(form=new)
    return paragraph._replace(tokens=restyle_dashes(tokens, random))


def restyle_dashes(tokens: list[Token], random: Random) -> list[Token]:
    """Offsets only record the spacing from here on, which is all that a model reads from them."""
    dash, is_spaced = random.choice(_DASHES)
    dashes = {at for at in range(len(tokens)) if is_dash(tokens, at)}
    restyled: list[Spaced] = []
    for at, (form, has_space) in enumerate(to_spaced(tokens)):
        if at in dashes or at - 1 in dashes and not is_punctuation(form):
            has_space = is_spaced
        restyled.append((dash if at in dashes else form, has_space))
    return to_tokens(restyled)


def brackets_to_dashes(paragraph: Paragraph, random: Random) -> Paragraph:
    """Write the bracketed insertions inside sentences with dashes, which are rarer in the data."""
    tokens = list(paragraph.tokens)
    for sentence in paragraph.sentences:
        for _, start, end, _ in sentence.children:
            is_inside = has_word(tokens, sentence.start, start) and has_word(
                tokens, end, sentence.end
            )
            if is_inside and (tokens[start].form, tokens[end - 1].form) == ("(", ")"):
                tokens[start], tokens[end - 1] = (
                    tokens[at]._replace(form="—") for at in (start, end - 1)
                )
    return paragraph._replace(tokens=restyle_dashes(tokens, random))


def choose_mark(paragraph: Paragraph, random: Random) -> int | None:
    """The index of one paired quote or bracket, if there is any."""
    pairs = pair_marks(paragraph.tokens, paragraph.language).pairs
    marks = [at for pair in pairs.items() for at in pair]
    return random.choice(marks) if marks else None


def choose_full_stop(paragraph: Paragraph, random: Random) -> int | None:
    """The index of a full stop whose sentence boundary could be found without it, if any."""
    tokens = paragraph.tokens
    stops = [
        start - 1
        for _, start, _, _ in paragraph.sentences[1:]
        if tokens[start - 1].form == "."
        and tokens[start].form in paragraph.language.sentence_starts
    ]
    return random.choice(stops) if stops else None


def remove_token(paragraph: Paragraph, index: int) -> Paragraph:
    """Take a punctuation mark out, leaving no gap that would show where it was."""
    tokens = paragraph.tokens
    width = tokens[index].end - tokens[index].start
    rest = [Token(form, start - width, end - width) for form, start, end in tokens[index + 1 :]]
    return Paragraph(
        tokens[:index] + rest, shifted(paragraph.sentences, index, -1), paragraph.language
    )
