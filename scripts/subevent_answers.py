"""Show articles for labelling, and check and convert the answers.

This imports only the standard library, so that it starts at once. The answer syntax is in
training_data/subevents/README.md.
"""

import argparse
import json
import re
import sys
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import Any

TYPES = {
    "O": "Occurrence",
    "R": "Reporting",
    "I": "I_Action",
    "H": "HalfGeneric",
    "S": "StateChange",
    "P": "Perception",
}
_MARK = re.compile(r"\[(\d+)([ORIHSP]?) (\w(?:[^\[\]]*\w)?)\]")
_EVENT_ENDING = re.compile(r"\w{2,}(?:ed|ing|[st]ions?|ments?|[ae]nces?|ures?|outs?|downs?)\Z")
_FIELD = re.compile(r"([ORIHSP]|drop|same|sub):(.*)")
Record = dict[str, Any]


@dataclass
class Task:
    """``words`` are spans by number. ``events`` (last word and type) and ``coref`` are given."""

    file: str
    text: str
    words: dict[int, tuple[int, int]]
    events: dict[int, tuple[int, str]] = field(default_factory=dict)
    coref: list[list[int]] = field(default_factory=list)
    sentences: list[int] | None = None
    is_written: bool = False

    @classmethod
    def from_json(cls, values: Record) -> "Task":
        numbered: Record = {
            k: {int(n): tuple(v) for n, v in values[k].items()} for k in ("words", "events")
        }
        return cls(**values | numbered)

    @classmethod
    def from_text(cls, name: str, text: str) -> "Task":
        spans = [each.span() for each in re.finditer(r"\w+", text)]
        return cls(name, text, dict(enumerate(spans, start=1)), is_written=True)

    @classmethod
    def from_marked(cls, name: str, marked: str) -> "Task":
        """A text with triggers such as ``[4 took place]`` and ``[5R said]``."""
        task = cls(name, "", {}, is_written=True)
        task.text, *parts = _MARK.split(marked)
        for at in range(0, len(parts), 4):
            number, kind, trigger, after = int(parts[at]), *parts[at + 1 : at + 4]
            if number in task.words:
                raise ValueError(f"two triggers have the number {number}")
            if task.text[-1:].isalpha() or after[:1].isalpha():
                raise ValueError(f"trigger {number} is not whole words")
            task.words[number] = len(task.text), len(task.text) + len(trigger)
            task.events[number] = number, TYPES[kind or "O"]
            task.text += trigger + after
        if stray := re.search(r"[\[\]].{0,20}", task.text):
            raise ValueError(f"a bracket is not part of a trigger: {stray[0]!r}")
        return task

    def form(self, number: int) -> str:
        return self.text[slice(*self.words[number])].lower()

    def show(self, lexicon: set[str]) -> str:
        """The text with ``candidate[7]`` and ``{8=O given trigger}``."""
        shown, at = f"# {self.file}\n", 0
        for number, (start, end) in self.words.items():
            form = self.form(number)
            if number in self.events:
                last, kind = self.events[number]
                end = self.words[last][1]
                shown += f"{self.text[at:start]}{{{number}={kind[0]} {self.text[start:end]}}}"
                at = end
            elif start >= at and (form in lexicon or _EVENT_ENDING.match(form)):
                shown += f"{self.text[at:end]}[{number}]"
                at = end
        chains = "; ".join(" ".join(map(str, chain)) for chain in self.coref)
        return shown + self.text[at:] + (f"\n(given same: {chains})" if chains else "") + "\n\n"

    def find(self, item: str) -> tuple[int, int]:
        """The first and last word of ``12``, or of ``12:took_place``, which is at or after 12."""
        number, _, phrase = item.partition(":")
        if not number.isdigit() or not phrase and int(number) not in self.words:
            raise ValueError(f"{item} is not the number of a word")
        if not phrase:
            return int(number), self.events.get(int(number), (int(number), ""))[0]
        pattern = re.compile(r"\W+".join(re.findall(r"[^\W_]+", phrase)) + r"\b", re.I)
        for first, (start, _) in self.words.items():
            if 0 <= first - int(number) <= 80 and (found := pattern.match(self.text, start)):
                return first, max(n for n, span in self.words.items() if span[0] < found.end())
        raise ValueError(f"{item}: no word begins so in the 80 words from {number}")


def convert(task: Task, fields: list[tuple[str, str]]) -> Record:
    """The record of an answer. Raises ``ValueError`` if the answer is not consistent."""
    if not {"same", "sub"} <= {key for key, _ in fields}:
        raise ValueError("an answer needs the lines same: and sub:, even if they are empty")
    dropped = {task.find(i)[0] for key, value in fields if key == "drop" for i in value.split()}
    events = {first: each for first, each in task.events.items() if first not in dropped}
    for key, value in fields:
        for first, last in map(task.find, value.split() if key in TYPES else []):
            events[first] = last, TYPES[key]
    order = sorted(events, key=task.words.__getitem__)
    for a, b in pairwise(order):
        if task.words[events[a][0]][1] > task.words[b][0]:
            raise ValueError(f"the triggers {a} and {b} overlap")

    def numbers(items: str) -> list[int]:
        found = [task.find(item)[0] for item in items.split()]
        if missing := [each for each in found if each not in events]:
            raise ValueError(f"a link names {missing[0]}, which is not listed as an event")
        return found

    def groups(name: str) -> list[str]:
        return [g for key, value in fields if key == name for g in value.split(";") if g.strip()]

    chains = [[each for each in chain if each in events] for chain in task.coref]
    coref = {
        pair for each in chains + list(map(numbers, groups("same"))) for pair in pairwise(each)
    }
    links = set()
    for group in groups("sub"):
        sides = list(map(numbers, group.split(">")))
        if len(sides) != 2 or len(sides[0]) != 1:
            raise ValueError(f"expected PARENT > CHILD CHILD ..., found {group.strip()!r}")
        links |= {(sides[0][0], child) for child in sides[1]}
    _check_links(order, coref, links)

    start = {n: task.words[n][0] if task.is_written else n for n in order}
    end = {n: task.words[last][1] if task.is_written else last for n, (last, _) in events.items()}
    return {
        "file": task.file,
        **({"text": task.text} if task.is_written else {}),
        **({"sentences": task.sentences} if task.sentences else {}),
        "events": [[start[n], end[n], events[n][1]] for n in order],
        "coref": sorted([start[a], start[b]] for a, b in coref if a != b),
        "subevents": sorted([start[a], start[b]] for a, b in links),
    }


def _check_links(
    events: list[int], coref: set[tuple[int, int]], links: set[tuple[int, int]]
) -> None:
    cluster = {each: each for each in events}
    for a, b in coref:
        cluster = {n: cluster[a] if c == cluster[b] else c for n, c in cluster.items()}
    graph: TopologicalSorter[int] = TopologicalSorter()
    for parent, child in sorted(links):
        if cluster[parent] == cluster[child]:
            raise ValueError(f"{parent} > {child} links two mentions of the same event")
        graph.add(cluster[child], cluster[parent])
    try:
        graph.prepare()
    except CycleError as error:
        raise ValueError(f"the links form a cycle through the events {error.args[1]}") from None


def read_answers(answers: str, tasks: dict[str, Task | None]) -> tuple[list[Record], list[str]]:
    """The records and the faults. A task of None is an article that the answer itself holds."""
    records, faults = [], []
    _, *parts = re.split(r"^# *(\S+).*\n", answers, flags=re.M)
    bodies = dict(zip(parts[::2], parts[1::2], strict=True))  # A later answer replaces an earlier.
    for name, body in bodies.items():
        lines = [line.strip() for line in body.splitlines()]
        fields = [(found[1], found[2]) for line in lines if (found := _FIELD.match(line))]
        text = "\n\n".join(line for line in lines if line and not _FIELD.match(line))
        try:
            if name not in tasks:
                raise ValueError("it is not in this batch")
            if tasks[name] and text:
                raise ValueError(f"this line is not understood: {text[:40]!r}")
            if not tasks[name] and not text:
                raise ValueError("the text is missing")
            records.append(convert(tasks[name] or Task.from_marked(name, text), fields))
        except ValueError as error:
            faults.append(f"{name}: {error}")
    if missing := [name for name in tasks if name not in bodies]:
        faults.append(f"not answered yet: {' '.join(missing)}")
    return records, faults


def read_records(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_records(path: Path, records: list[Record]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in records)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def read_tasks(work: Path, batch: str) -> dict[str, Task | None]:
    """A second pass takes only the text from the first pass's record of a written article."""
    names = json.loads((work / f"{batch}.json").read_bytes())
    tasks = {name: values and Task.from_json(values) for name, values in names.items()}
    if batch.startswith("held_out_second"):
        paths = work.glob("records/held_out/*.jsonl")
        texts = {
            each["file"]: each.get("text", "") for path in paths for each in read_records(path)
        }
        for name in [name for name, task in tasks.items() if not task]:
            if name not in texts:
                sys.exit(f"{name} is not written yet")
            tasks[name] = Task.from_text(name, texts[name])
    return tasks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["show", "check"])
    parser.add_argument("work", type=Path, help="the folder that subevent_batches wrote")
    parser.add_argument("batch", help="such as train-1")
    args = parser.parse_args()
    tasks = read_tasks(args.work, args.batch)
    if args.action == "show":
        lexicon = set(json.loads((args.work / "lexicon.json").read_bytes()))
        print("".join(task.show(lexicon) for task in tasks.values() if task))
        return
    answers = (args.work / "answers" / f"{args.batch}.txt").read_text(encoding="utf-8-sig")
    records, faults = read_answers(answers, tasks)
    split, labeller = args.batch.split("-")
    write_records(path := args.work / "records" / split / f"{labeller}.jsonl", records)
    print(f"{len(records)} of {len(tasks)} articles are in {path}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
