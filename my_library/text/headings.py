"""Find the headings of a text that does not mark them, by their words and their layout."""

import re
from itertools import dropwhile
from statistics import median_low

from my_library.text.pieces import Piece, ends_sentence, is_prose
from my_library.text.speakers import find_speakers

# The levels of found headings lie below any that a format marks.
PART, CHAPTER, NUMERAL, SET_OFF, SPACED, BARE, SUBTITLE = range(101, 108)

_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXLC])"
_TENS = r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_ORDINAL = rf"""(?:\d+(?:\.|st|nd|rd|th)|{_ROMAN}\.|premi[eè]re?|\w+ième
    |\w*(?:erst|zweit|dritt|viert|fünft|sechst|sieb(?:en)?t|acht|neunt|zehnt|elft|zwölft|igst
        |letzt)e[rs]?
    |(?:{_TENS}[-\s])?(?:first|second|third|last
        |(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th))"""
_CARDINAL = rf"""(?:\d+|{_ROMAN}|ten|eleven|twelve|\w+teen|eins
    |(?:{_TENS}[-\s])?(?:one|two|three|four|five|six|seven|eight|nine)|{_TENS}
    |\w*(?:zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf|zig|ßig))"""


def _numbered(words: str, prefix: str = "") -> re.Pattern[str]:
    """A word with its number on either side, and then nothing, a mark or a title."""
    return re.compile(
        rf"""[\W_]{{0,6}}{prefix}
        (?:(?:(?:das|der|die|the)\s+)?{_ORDINAL}\s*(?:{words})
          |(?:{words})\s+(?:(?:the\s+)?{_ORDINAL}(?<!\.)|{_CARDINAL}))
        (?:[\W_]*\Z|\s*[.:—–-]|[^\S\n]*[\r\n]|(?P<title>\s+(?-i:[A-ZÄÖÜ"“„»‘(])))""",
        re.I | re.X,
    )


_CHAPTERS = (
    r"kapitel|capitel|hauptstück|abschnitt|gesang|brief|szene|scene|auftritt|chapter|chap\.|stave"
    "|canto|letter|chapitre|capitolo|capítulo|hoofdstuk"
)
_PARTS = r"buch|th?eil|band|abth?eilung|a[kc]t|aufzug|book|part|volume|vol\.|livre|partie|tome"
_DIVISION = re.compile(rf"(?:{_CHAPTERS}|{_PARTS})(?![a-z])")
_CHAPTER = _numbered(_CHAPTERS, prefix=r"(?:[^,\n]{1,40},\s(?=.{0,6}(?:kapitel|chapter)))?")
_PART = _numbered(_PARTS)
_NAMED = re.compile(
    r"""[\W_]*(?:prolog(?:ue)?|epilog(?:ue)?|vorspiel|nachspiel|einleitung|introduction|conclusion
    |schlu(?:ss|ß)(?:kapitel)?)[\W_]*\Z""",
    re.I | re.X,
)
PREFACE = re.compile(
    r"""[\W_]*(?:(?:author|editor|translator)['’]s\s)?
    (?:vorwort|vorrede|geleitwort|widmung|preface|foreword|dedication)
    (?:\s(?:des|der|zur|von|to|by)\s.{1,50})?[\W_]*\Z""",
    re.I | re.X,
)
_NUMERAL = re.compile(rf"[-–—*_(\[ ]*(\d{{1,3}}|{_ROMAN})(?:[-–—*_.)\] ]*\Z|[.:]\s+(?P<title>\S))")
_NO_TITLE = re.compile(r"[,;:]\Z|\A[-–—•*+]\s|\A[(\[]|[.!?,][\"'«»“”’]\Z")


def name_division(text: str) -> int | None:
    """``CHAPTER`` or ``PART`` if a text is the heading of one, with its number.

    >>> [name_division(each) for each in ("CHAPTER IV.", "Zweiter Teil", "Chapter 4 is dull.")]
    [102, 101, None]
    """
    if len(text) > 200 or text[0] in "\"'»«„“‘" or not _DIVISION.search(text[:60].lower()):
        return None
    for level, pattern in ((CHAPTER, _CHAPTER), (PART, _PART)):
        if found := pattern.match(text):
            may_be_sentence = text[0].islower() or found["title"] and not text.isupper()
            return None if may_be_sentence and ends_sentence(text) else level
    return None


def is_numbered(piece: Piece) -> bool:
    """Whether a piece is known to begin a chapter, or is a heading with a number."""
    return piece.is_chapter or (
        piece.kind == "heading" and bool(name_division(piece.text) or _NUMERAL.match(piece.text))
    )


def find_headings(pieces: list[Piece], by_layout: bool = True) -> None:
    """Turn paragraphs into headings, unless the format has marked more than a title page."""
    marked = [piece for piece in pieces if piece.kind == "heading"]
    if not any(piece.is_chapter for piece in pieces):
        for piece in marked:
            piece.is_chapter = name_division(piece.text) == CHAPTER
    if not any(piece.is_chapter for piece in pieces):
        _find_counted(marked)
    body = dropwhile(lambda piece: not is_prose(piece), pieces)
    if any(piece.kind == "heading" for piece in body) or any(each.is_chapter for each in marked):
        return
    if any(piece.is_chapter for piece in pieces):
        _find_first_lines(pieces)
        return
    for piece in pieces:
        if piece.kind == "paragraph" and (level := name_division(piece.text)):
            piece.kind, piece.level, piece.is_chapter = "heading", level, level == CHAPTER
    if by_layout and pieces:
        _find_numerals(pieces)
        find_speakers(pieces, _find_titles(pieces))


def _find_counted(marked: list[Piece]) -> None:
    """Marked headings that count from 1 are the chapters, if they are most of their rank."""
    counted = [piece for piece in marked if count(piece)]
    rank = [piece for piece in marked if counted and piece.level <= counted[0].level]
    if [count(each) for each in counted] == [*range(1, len(counted) + 1)]:
        for piece in counted:
            piece.is_chapter = 2 * len(counted) > len(rank) > 1


def _find_first_lines(pieces: list[Piece]) -> None:
    """Where the chapters are known but no headings, a chapter's first line may be its heading."""
    for piece in pieces:
        if piece.is_chapter and piece.kind == "paragraph" and len(piece.text) <= 80:
            is_number = name_division(piece.text) or _NUMERAL.match(piece.text)
            if is_number or _is_title(piece, may_have_stop=False):
                piece.kind, piece.level = "heading", CHAPTER


def _find_numerals(pieces: list[Piece]) -> None:
    """Numbers that count up from 1 with text between them, unlike a list or page numbers."""
    found = {
        at: match
        for at, piece in enumerate(pieces)
        if piece.kind == "paragraph" and len(piece.text) <= 80 and not piece.is_page_end
        if (match := _NUMERAL.match(piece.text))
        if not match["title"] or _is_title(piece, may_have_stop=piece.gap > 1)
    }
    series: dict[tuple[bool, bool], list[tuple[int, Piece]]] = {}
    for at, match in found.items():
        neighbours = [found[each] for each in (at - 1, at + 1) if each in found]
        if any(bool(each["title"]) == bool(match["title"]) for each in neighbours):
            continue
        row = series.setdefault((match[1].isdigit(), bool(match["title"])), [])
        value = _value(match[1])
        if _text_follows(pieces, at) and (value == 1 or row and 0 < value - row[-1][0] <= 2):
            row.append((value, pieces[at]))
    for (_, has_title), row in series.items():
        if any(value > 1 for value, _ in row):
            for _, piece in row:
                piece.kind, piece.level = "heading", CHAPTER if has_title else NUMERAL


def count(piece: Piece) -> int | None:
    """The number of a heading that begins with a bare numeral."""
    found = _NUMERAL.match(piece.text)
    return _value(found[1]) if found else None


def _value(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    values = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[each] for each in numeral]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def _find_titles(pieces: list[Piece]) -> list[int]:
    """The places of short lines above text. The more they stand out, the higher their level."""
    titles = []
    usual_gap = median_low(piece.gap for piece in pieces if is_prose(piece) or piece is pieces[0])
    for at, piece in enumerate(pieces[:-1]):
        if piece.kind != "paragraph" or len(piece.text) > 80:
            continue
        space, before = piece.gap - usual_gap, pieces[at - 1] if at else None
        stands_out = piece.is_set_off or piece.text.isupper()
        is_spaced = space >= 3 and pieces[at + 1].gap > usual_gap
        is_preface = PREFACE.match(piece.text) is not None
        is_named = is_preface or _NAMED.match(piece.text) is not None
        if not _is_title(piece, is_spaced or is_named):
            continue
        if piece.text[0] in "\"'»«„“‘" and space <= 0 or not _text_follows(pieces, at):
            continue
        is_below = before and before.level in (CHAPTER, NUMERAL) and not is_preface
        if before and is_below and (is_numbered(before) or space < 3):
            piece.level = SUBTITLE
        elif is_named or space >= 3 or stands_out and space > 0:
            piece.level = CHAPTER
        elif before and before.text[-1] in ",:":
            continue
        elif stands_out or space > 0:
            piece.level = SET_OFF if stands_out else SPACED
        elif is_prose(pieces[at + 1]) and (not before or before.level or is_prose(before)):
            piece.level = BARE
        if piece.level:
            piece.kind = "heading"
            titles.append(at)
    return titles


def _is_title(piece: Piece, may_have_stop: bool) -> bool:
    text = piece.text.strip("_*=#")
    first = next((each for each in text if each.isalpha()), "")
    return (
        bool(first)
        and not first.islower()
        and not _NO_TITLE.search(text)
        and (may_have_stop or text.isupper() or not ends_sentence(text))
    )


def _text_follows(pieces: list[Piece], at: int) -> bool:
    return any(map(is_prose, pieces[at + 1 : at + 5]))
