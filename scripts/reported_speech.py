"""Make trees of German reported speech without a conjunction, which the silver text has little of.

The reported clause of one sentence gives way to a whole other sentence, put in the subjunctive.
"""

from collections.abc import Iterator, Sequence
from random import Random

from my_library.segmentation.ud_teacher import find_clauses
from my_library.text.conllu import Row, Sentence
from my_library.text.marks import QUOTES

_SUBJUNCTIVES = dict(
    pair.split(":")
    for pair in """ist:sei sind:seien hat:habe haben:hätten wird:werde werden:würden kann:könne
    können:könnten muss:müsse muß:müsse müssen:müßten soll:solle sollen:sollten will:wolle
    darf:dürfe gibt:gebe geht:gehe liegt:liege steht:stehe bleibt:bleibe kommt:komme""".split()
)


def _is_plain(words: Sequence[Row]) -> bool:
    return all(word.upos != "PUNCT" or word.form in ",.-" for word in words)


def _is_statement(sentence: Sentence) -> bool:
    """Whether its main verb is one that we can put in the subjunctive."""
    words = sentence.words
    main = {"0", *(word.id for word in words if word.head == "0")}
    has_verb = any(word.form in _SUBJUNCTIVES and word.head in main for word in words)
    return has_verb and 4 < len(words) < 26 and words[-1].form == "." and _is_plain(words)


def _find_report(sentence: Sentence) -> tuple[int, int] | None:
    """The word range, with any quotes, of a complement clause that is no indirect question."""
    words = sentence.words
    for (start, end), relation in find_clauses(words).items():
        has_conjunction = words[start].xpos.startswith("KO")
        # "Dass" can go only after the verb that governs it.
        fits = words[start].form in ("dass", "daß") or not has_conjunction
        fits &= not words[start].xpos.startswith("PW")
        fits &= any(word.xpos.endswith("FIN") for word in words[start:end])
        start -= start > 0 and words[start - 1].form in QUOTES
        end += end < len(words) and words[end].form in QUOTES
        edges = {words[at].form for at in (start - 1, end) if 0 <= at < len(words)}
        rest = words[:start] + words[end:]
        if relation == "ccomp" and fits and edges <= {",", "."} and _is_plain(rest):
            return start, end
    return None


def _graft(host: Sentence, start: int, end: int, donor: Sentence) -> Sentence:
    size = len(donor.words) - 1  # Its full stop stays behind.
    root = start + next(int(word.id) for word in donor.words if word.head == "0")
    heads = (int(word.head) for word in host.words[start:end] if word.deprel == "ccomp")
    governor = next(head for head in heads if not start < head <= end)

    def in_host(number: int) -> int:
        return number if number <= start else root if number <= end else number + size - end + start

    rows: list[Row | None] = []
    for row in host.rows + donor.rows[:-1]:
        is_new = len(rows) >= len(host.rows)
        renumber = (lambda number: number + start) if is_new else in_host
        numbers = [int(each) for each in row.id.split("-")]
        moved = row._replace(id="-".join(str(renumber(each)) for each in numbers))
        if row.head != "_":
            moved = moved._replace(head=str(renumber(int(row.head))))
        if is_new and row.head == "0":
            moved = moved._replace(head=str(in_host(governor)), deprel="ccomp")
        if is_new and row.form in _SUBJUNCTIVES and row.xpos.endswith("FIN"):
            feats = row.feats.replace("Mood=Ind", "Mood=Sub")
            moved = moved._replace(form=_SUBJUNCTIVES[row.form], feats=feats)
        if is_new and start and numbers[0] == 1 and row.upos not in ("NOUN", "PROPN", "X"):
            moved = moved._replace(form=row.form.lower())
        rows.append(moved if is_new or not start < numbers[0] <= end else None)
    kept = [row for row in rows if row]
    return Sentence([], sorted(kept, key=_position))


def _position(row: Row) -> tuple[int, bool]:
    return int(row.id.partition("-")[0]), row.id.isdigit()


def make_reports(sentences: Sequence[Sentence], count: int) -> Iterator[Sentence]:
    """``count`` new reports, each followed by one of the statements as it is."""
    random = Random(0)
    hosts = [(each, *span) for each in sentences if (span := _find_report(each))]
    # Few sentences have the report first, so each order gets half the turns.
    orders = [[host for host in hosts if (host[1] == 0) == is_first] for is_first in (True, False)]
    donors = list(filter(_is_statement, sentences))
    for _ in range(count):
        yield _graft(*random.choice(random.choice(orders) or hosts), random.choice(donors))
        yield Sentence([], random.choice(donors).rows)
