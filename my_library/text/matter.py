"""Tell a book's own text from its front matter, back matter and notes."""

import re
from itertools import accumulate, islice

from my_library.text.headings import (
    BARE,
    CHAPTER,
    PART,
    PREFACE,
    SUBTITLE,
    is_numbered,
    name_division,
)
from my_library.text.pieces import Kind, Piece, is_prose


def _title(words: str) -> re.Pattern[str]:
    return re.compile(rf"[\W_]*(?:{words})[\W_]*\Z", re.I | re.X)


_CONTENTS = _title(
    r"""inhalt(?:s-?(?:verzeichni[sß]|übersicht))?|(?:table\sof\s)?contents
    |(?:list\sof\s)?illustrations|table\sdes\smatières"""
)
_BACK = _title(
    r"""(?:(?:author|editor|translator|publisher)['’]s\s)?(?:nachwort|nachbemerkung(?:en)?|afterword)
        (?:\s.{1,60})?
    |(?:editor|translator|publisher)['’]s\snotes?|editorische\s\w+|zu\sdieser\sausgabe
    |(?:anhang|appendix)(?:\s\w{1,4}\b.{0,60})?|anmerkungen|fu(?:ß|ss)noten|(?:foot|end)?notes
    |glossar|glossary|register|index|bibliogra(?:phy|phie|fie)|literaturverzeichnis|references
    |danksagung|acknowledge?ments|[ck]olophon|impressum|about\sthe\sauthor|über\s(?:den\sautor|die\sautorin)
    |(?:werke|bücher)\s+von\s+.{1,40}|(?:vom\sselben|von\sdemselben)\s(?:verfasser|autor).{0,40}
    |(?:\w+\s)?by\sthe\ssame\sauthor|(?:also|other\s\w+)\sby\s.{1,40}"""
)
_THE_END = _title(r"ende|the\send|finis|fin")
_TRANSCRIBER = re.compile(
    r"[\W_]*(?:transcriber['’]?s?['’]?\snotes?|anmerkung(?:en)?\szur\stranskription)", re.I
)
_NOTE = re.compile(r"\[(?:(?:Footnote|Fu(?:ß|ss)note|Illustration|Sidenote|Abbildung)\b|\d+\]\s)")
_DEDICATION = re.compile(r".{0,60}\b(?:gewidmet|zugeeignet|[Dd]edicated to\b.{1,60})\.?")
_IMPRINT = re.compile(
    r"""copyright|©|\ball\srights|\balle\srechte|\bisbn\b|\bprinted\s(?:in|by|for|at)\b|\bgedruckt\b
    |\Adruck\b|\A(?=.*\d).*\b(?:\w*verlag|auflage|exemplaren?|edition|published|geheftet|geh\.)""",
    re.I | re.X | re.S,
)
_PRINTER = re.compile(
    r"""[\W_]*(?:druck(?::|\s+(?:von|der|und)\b)|gedruckt\s+(?:bei|in|von)\b|printed\s+(?:by|in|at)\b
    |dies(?:es)?\s+(?:buch|werk)\s+wurde\b.*\b(?:gedruckt|hergestellt|gesetzt))""",
    re.I | re.X | re.S,
)
_LONG = 150  # The characters of a paragraph that is no part of a title page.
_BOOK = 20_000  # The characters of a text that is a book even without chapters.
_FRONT = 500  # No title page, table of contents or preface has more pieces.


def find_matter(pieces: list[Piece], is_book: bool = False) -> None:
    """Change the kind of the pieces that are not the book's own text.

    Words such as "Notes" or "copyright" count only in a book: a text that is known to be one, is
    long, or has numbered chapters.
    """
    _find_notes(pieces)
    _find_contents(pieces)
    if is_book or _size(pieces) > _BOOK or any(map(is_numbered, pieces)):
        _find_prefaces(pieces)
        _find_back(pieces)
        _find_title_pages(pieces, is_book)
    body = [at for at, piece in enumerate(pieces) if piece.kind in ("paragraph", "verse")]
    for at, piece in enumerate(pieces if body else []):
        if piece.kind == "front" and at > body[-1] or piece.kind == "back" and at < body[0]:
            piece.kind = "back" if at > body[-1] else "front"


def _size(pieces: list[Piece]) -> int:
    return sum(len(piece.text) for piece in pieces)


def _mark(pieces: list[Piece], kind: Kind) -> None:
    for piece in pieces:
        piece.kind, piece.level, piece.is_chapter = kind, 0, False


def _find_notes(pieces: list[Piece]) -> None:
    """A note in brackets may run over several paragraphs. A part may have a dedication."""
    for at, piece in enumerate(pieces):
        if at and pieces[at - 1].level == PART and _DEDICATION.fullmatch(piece.text):
            _mark([piece], "note")
        if piece.text[0] != "[" or piece.kind in ("front", "back"):
            continue
        if _NOTE.match(piece.text) or _TRANSCRIBER.match(piece.text):
            depths = accumulate(p.text.count("[") - p.text.count("]") for p in pieces[at : at + 60])
            length = next((n for n, depth in enumerate(depths, start=1) if depth <= 0), 1)
            _mark(pieces[at : at + length], "note")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _find_contents(pieces: list[Piece]) -> None:
    """A table of contents has a title, or is a row of chapters without text."""
    for at, piece in enumerate(pieces[:-1]):
        if at > _FRONT and at + _FRONT < len(pieces):
            continue
        if piece.kind not in ("paragraph", "heading") or len(piece.text) > 200:
            continue
        row = pieces[at : at + 3]
        if _CONTENTS.match(piece.text):
            first = at + 1
        elif len(row) == 3 and all(each.is_chapter and each.level for each in row):
            first = at
        else:
            continue
        end = _end_of_contents(pieces, first)
        if end - first > 1 or end > first and "\n" in pieces[first].text:
            _mark(pieces[at:end], "front")
        elif pieces[first].kind == "front":
            _mark([piece], "front")


def _end_of_contents(pieces: list[Piece], first: int) -> int:
    """The entries end where the first of them comes again, or with the headings above text."""
    entry, end = _words(pieces[first].text), None
    third = first + (1 if "\n" in pieces[first].text else 2)  # Where two entries have passed.
    for at in range(first, min(first + _FRONT, len(pieces))):
        piece, words = pieces[at], _words(pieces[at].text[:200])
        is_again = at >= third and piece.level and words[: len(entry)] == entry[: len(words)]
        if is_again and any(map(_is_running_text, pieces[at + 1 : at + 5])):
            return at
        is_entry = len(piece.text) < 80 and any(map(is_numbered, pieces[at + 1 : at + 2]))
        if _is_running_text(piece) and not is_entry:
            end = end or max(_start_of_headings(pieces, at), first)
            if len(piece.text) > _LONG:
                break
    return end or first


def _is_running_text(piece: Piece) -> bool:
    """Unlike an entry in a table of contents, which may end in a full stop too."""
    if not is_prose(piece) or piece.text.isupper() or piece.text[-1].isdigit():
        return False
    lines = piece.text.splitlines()
    if 2 * sum(bool(name_division(line.strip() or "-")) for line in lines) > len(lines):
        return False
    is_title = piece.text.istitle() and piece.text[0].isalnum() and len(piece.text) <= 80
    return piece.kind == "verse" or not is_title


def _start_of_headings(pieces: list[Piece], at: int) -> int:
    """Where the headings above the piece ``at`` begin, each higher than the next.

    A heading counts if it has a number or a later one of its level, which a book's title lacks.
    """
    start, level, text = at, SUBTITLE, at
    while at > 0 and start - at < 4:
        piece = pieces[at := at - 1]
        if piece.kind in ("front", "back") or _is_imprint(piece) or _CONTENTS.match(piece.text):
            break
        if piece.kind == "heading" and piece.level != SUBTITLE:
            kin = (piece.level, BARE) if level == SUBTITLE else (piece.level,)
            recurs = any(each.level in kin for each in islice(pieces, text, None))
            if piece.level > level or not (is_numbered(piece) or recurs):
                break
            # Only the title of a chapter may follow its number on the same level.
            is_title = not is_numbered(pieces[start]) and not PREFACE.match(pieces[start].text)
            if piece.level == level and not (is_title and is_numbered(piece)):
                break
            start, level = at, piece.level
    return start


def _is_imprint(piece: Piece) -> bool:
    return len(piece.text) < 600 and not piece.level and _IMPRINT.search(piece.text) is not None


def _find_prefaces(pieces: list[Piece]) -> None:
    """A preface before the first chapter runs up to the next heading of its rank."""
    for at, piece in enumerate(pieces[:_FRONT]):
        if piece.is_chapter:
            break
        if piece.kind == "heading" and PREFACE.match(piece.text):
            ends = (
                end
                for end, each in enumerate(pieces[at + 1 :], start=at + 1)
                if each.is_chapter or 0 < each.level <= piece.level or each.level in (PART, CHAPTER)
            )
            end = next(ends, at)
            if 2 * _size(pieces[:at]) < _size(pieces[end:]) or _size(pieces[:at]) < 1000:
                _mark(pieces[at:end], "front")


def _find_title_pages(pieces: list[Piece], is_book: bool) -> None:
    """All before the body, if that is more than a title and has the look of title pages."""
    if _is_running_text(pieces[0]) and not _is_imprint(pieces[0]):
        return
    start = _start_of_body(pieces)
    unmarked = [piece for piece in pieces[:start] if piece.kind != "front"]
    has_imprint = len(unmarked) < start or any(map(_is_imprint, unmarked))
    is_headed = is_numbered(pieces[start]) or pieces[start].level and _size(unmarked) < _LONG
    if start > 1 and (is_book or has_imprint or is_headed) and _size(unmarked) < _BOOK / 2:
        _mark(unmarked, "front")


def _start_of_body(pieces: list[Piece]) -> int:
    """The body begins with the first text that is long or has a sure heading, or above that."""
    for at, piece in enumerate(pieces[: 3 * _FRONT]):
        if piece.is_chapter and not piece.level:
            return at
        if not is_prose(piece):
            continue
        start = _start_of_headings(pieces, at)
        if start < at and (is_numbered(pieces[start]) or pieces[start].level < PART):
            return start
        if len(piece.text) > _LONG and not _is_imprint(piece):
            while start == at and at and _is_opening(pieces[at - 1], pieces[at]):
                start = _start_of_headings(pieces, at := at - 1)
            return start
    return 0


def _is_opening(piece: Piece, following: Piece) -> bool:
    """Whether a short piece belongs to the text that follows it."""
    return _is_running_text(piece) and not _is_imprint(piece) and following.gap <= max(piece.gap, 2)


def _find_back(pieces: list[Piece]) -> None:
    """All from the first sign of back matter that no chapter follows."""
    total, rest, start = _size(pieces), 0, len(pieces)
    first = next((at for at, each in enumerate(pieces) if _is_running_text(each)), len(pieces))
    highest = SUBTITLE + 1  # The highest level of the marked headings between here and that sign.
    signs, text_follows = set(), False
    for at in range(len(pieces) - 1, first, -1):
        piece = pieces[at]
        rest += len(piece.text)
        # What recurs, such as notes or "The End" after each story, does not end the book.
        if piece.is_chapter or piece.text in signs:
            break
        is_near_end = rest < max(total / 8, 1000)
        if len(piece.text) > 100 or not _BACK.match(piece.text):
            is_sign = is_near_end and highest >= PART and _closes_book(piece, text_follows)
        elif piece.level:
            is_sign = piece.level <= highest and is_near_end
            is_sign |= piece.level < highest and 2 * rest < total
        else:
            is_sign = is_near_end and highest >= PART
        text_follows |= piece.kind == "paragraph"
        if is_sign:
            start, highest = at, SUBTITLE + 1
            signs.add(piece.text)
        elif 0 < piece.level < PART:
            highest = min(highest, piece.level)
    _mark(pieces[start:], "back")


def _closes_book(piece: Piece, text_follows: bool) -> bool:
    if _TRANSCRIBER.match(piece.text):
        return piece.kind != "note" or piece.gap > 1 or not text_follows
    return len(piece.text) < 400 and bool(_THE_END.match(piece.text) or _PRINTER.match(piece.text))
