"""Make trees of German verb-first conditionals, which the silver text has few of."""

from collections.abc import Iterable, Iterator

from my_library.segmentation.ud_teacher import find_clauses
from my_library.text.conllu import Sentence
from my_library.text.marks import QUOTES


def make_conditionals(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """From each sentence that begins like "Wenn es regnet,", one that begins "Regnet es,"."""
    for sentence in sentences:
        words = sentence.words
        ends = [
            end
            for (start, end), each in find_clauses(words).items()
            if not start and each == "advcl"
        ]
        if (
            words[0].form not in ("Wenn", "Falls")
            or not ends
            or any(w.form in QUOTES for w in words)
        ):
            continue
        verb = words[ends[0] - 1]
        finite = [word for word in words[: ends[0]] if word.xpos.endswith("FIN")]
        if finite != [verb] or any(word.head == "1" for word in words):
            continue
        place = int(verb.id)
        rows = [verb._replace(form=verb.form.capitalize(), misc="_")]
        rows += [row for row in sentence.rows[1:] if row is not verb]
        for at, row in enumerate(rows):
            if at and row.id.rpartition("-")[2] == str(place - 1):
                row = row._replace(misc="SpaceAfter=No")
            row = row._replace(misc="SpaceAfter=No" if "SpaceAfter=No" in row.misc else "_")
            numbers = "-".join(_renumber(each, place) for each in row.id.split("-"))
            rows[at] = row._replace(id=numbers, head=_renumber(row.head, place))
        yield Sentence([], rows)


def _renumber(number: str, verb: int) -> str:
    if not number.isdigit() or int(number) < verb:
        return number
    return "1" if int(number) == verb else str(int(number) - 1)
