"""Turn the labelling plan into batches, and list the ECB+ articles that the plan leaves over."""

import argparse
import csv
import json
from collections import Counter, defaultdict
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

from my_library.subevents.labelled import ecbplus_files, ecbplus_root, read_article
from my_library.text.conllu import read_conllu
from my_library.text.corpora import resolve
from scripts.subevent_answers import Record, Task, read_records, write_records

DATA = Path(__file__).parents[1] / "training_data" / "subevents"
# ECB+ also marks states, causes and negated events, which HiEve does not.
_GOLD_TYPES = {
    "ACTION_OCCURRENCE": "Occurrence",
    "ACTION_ASPECTUAL": "Occurrence",
    "ACTION_REPORTING": "Reporting",
    "ACTION_PERCEPTION": "Perception",
    "ACTION_GENERIC": "HalfGeneric",
}
_PART_SIZE = 14


def with_gold(task: Task) -> Task:
    """Add ECB+'s triggers, and its coreference within the article."""
    root = ecbplus_root(task.file)
    firsts: dict[str, int] = {}
    taken: set[int] = set()
    for mark in root.iterfind("Markables/*"):
        ids = sorted(int(each.attrib["t_id"]) for each in mark)
        if mark.tag in _GOLD_TYPES and (ids := [each for each in ids if each in task.words]):
            # Of a trigger with a gap, such as "took it over", the first part stays.
            gaps = (a for a, b in pairwise(ids) if task.words.keys() & range(a + 1, b))
            last = next(gaps, ids[-1])
            if taken.isdisjoint(span := range(ids[0], last + 1)):
                taken.update(span)
                task.events[ids[0]] = last, _GOLD_TYPES[mark.tag]
                firsts[mark.attrib["m_id"]] = ids[0]
    for relation in root.iterfind("Relations/*"):
        marks = [each.attrib["m_id"] for each in relation.iter("source")]
        if len(chain := sorted(firsts[each] for each in marks if each in firsts)) > 1:
            task.coref.append(chain)
    return task


def _task(name: str, sentences: list[int] | None = None) -> Task:
    return Task(name, *read_article(name, sentences), sentences=sentences)


def build_lexicon() -> list[str]:
    """Forms that are often verbs in GUM, or triggers in ECB+, and the plurals of those."""
    seen: Counter[str] = Counter()
    marked: Counter[str] = Counter()
    for path in resolve("corpus:ud-english-gum/sources", [".conllu"]).files:
        for word in (word for sentence in read_conllu(path) for word in sentence.words):
            seen[word.form.lower()] += 1
            marked[word.form.lower()] += word.upos == "VERB"
    forms = {form for form in seen if marked[form] > seen[form] / 10}
    seen, marked = Counter(), Counter()
    for task in (with_gold(_task(name)) for name in ecbplus_files()):
        seen.update(map(task.form, task.words))
        marked.update(task.form(n) for n, (last, _) in task.events.items() if last == n)
    forms |= {form for form in marked if marked[form] > seen[form] / 40}
    return sorted(forms | {form + "s" for form in forms if len(form) > 3})


def write_batches(plan: list[Record], work: Path) -> None:
    batches: dict[str, dict[str, Task | None]] = defaultdict(dict)
    orders: dict[str, str] = defaultdict(str)
    for entry in plan:
        name, split = entry["file"], entry["split"]
        task = None if entry["source"] == "written" else _task(name, entry.get("sentences"))
        batch = f"{split}-{entry['labellers'][0]}"
        # Gold labels that both passes were given would raise their agreement.
        batches[batch][name] = with_gold(task) if task and split == "train" else task
        if split == "held_out":
            batches[f"held_out_second-{entry['labellers'][1]}"][name] = task
        if not task:
            orders[batch] += f"# {name} | {entry['kind']}: {entry['topic']} | {entry['style']}\n"
    work.mkdir(parents=True, exist_ok=True)
    (work / "lexicon.json").write_text(json.dumps(sorted(lexicon := set(build_lexicon()))))
    for batch, tasks in batches.items():
        values = {name: task and asdict(task) for name, task in tasks.items()}
        (work / f"{batch}.json").write_text(json.dumps(values))
        if batch in orders:
            (work / f"{batch}.write.txt").write_text(orders[batch], encoding="utf-8")
        if not batch.startswith("held_out_second"):
            shown = [task.show(lexicon) for task in tasks.values() if task]
            for part, at in enumerate(range(0, len(shown), _PART_SIZE), start=1):
                text = "".join(shown[at : at + _PART_SIZE])
                (work / f"{batch}.part{part}.txt").write_text(text, encoding="utf-8")


def write_rest(plan: list[Record]) -> None:
    """Only the sentences that ECB+ lists as checked count as gold."""
    (earlier,) = resolve("corpus:ecbplus-subevents/labels.jsonl", ()).files
    used = {each["file"] for each in plan + read_records(earlier)}
    held_out = {each["file"].split("_")[0] for each in plan if each["split"] == "held_out"}
    checked = defaultdict(list)
    table = resolve("corpus:ecbplus/ECBplus_coreference_sentences.csv", [".csv"]).files[0]
    for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines()):
        checked[f"{row['Topic']}_{row['File']}"].append(int(row["Sentence Number"]))
    texts: list[Record] = []
    golds: list[Record] = []
    for name in sorted(ecbplus_files()):
        if name in used or name.split("_")[0] in held_out:
            continue
        blank: Record = {"file": name, "events": None, "coref": None, "subevents": None}
        texts.append(blank)
        if (task := with_gold(_task(name, sorted(checked[name])))).events:
            events = [[first, *rest] for first, rest in sorted(task.events.items())]
            coref = [pair for chain in task.coref for pair in pairwise(chain)]
            golds.append(blank | {"events": events, "coref": coref, "sentences": task.sentences})
    write_records(DATA / "ecbplus_unlabelled.jsonl", texts)
    write_records(DATA / "ecbplus_gold.jsonl", golds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the batches")
    plan = read_records(DATA / "plan.jsonl")
    write_batches(plan, parser.parse_args().work)
    write_rest(plan)


if __name__ == "__main__":
    main()
