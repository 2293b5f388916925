"""Whole processes on one thread: each interface, and ten times the text."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from benchmarks import books
from benchmarks.common import GSD_TEST, find, print_table
from benchmarks.rivals import Setting
from benchmarks.timing import ALLENNLP, ENVIRONMENT, measure
from my_library.configs import load_language
from my_library.pretrained import TASKS
from my_library.subevents.reader import read_examples
from my_library.text.conllu import read_conllu
from my_library.text.corpora import resolve

WORDS = {"de-segmenter": 100_000, "de-parser-fast": 60_000, "de-parser": 3000, "en-subevents": 3000}
API = """import json, sys, my_library
texts = [json.loads(line)["text"] for line in open(sys.argv[2], encoding="utf-8")]
results = list(my_library.load(sys.argv[1]).pipe(texts))"""


def measure_server(model: str, texts: list[str]) -> float:
    """From the server's start to its last answer."""
    started = time.perf_counter()
    command = [str(ALLENNLP), "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT) as server:
        assert server.stderr
        try:
            url = f"{server.stderr.readline().split()[2]}/api/{TASKS[model]}?model={model}"
            for text in texts:
                with urlopen(Request(url, json.dumps({"text": text}).encode())) as answer:
                    answer.read()
            return time.perf_counter() - started
        finally:
            server.kill()


def take(model: str, num_words: int) -> list[str]:
    """Texts of about that many words: articles, or one German book. They repeat if need be."""
    if TASKS[model] != "subevents":
        return ["\n\n".join(books.long_text("de", num_words))]
    examples = list(read_examples("corpus:hieve/xml", load_language("en")))
    return books.first(cycle(each.document.text for each in examples[::-1]), num_words)


def save(folder: Path, texts: list[str]) -> Path:
    """A folder of the texts, with the same as JSON lines beside it."""
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    lines = (json.dumps({"text": text}) + "\n" for text in texts)
    folder.with_suffix(".lines").write_text("".join(lines))
    return folder


def annotated(model: str, num_words: int, work: Path) -> Path:
    """A file with gold labels, of about that many words."""
    if TASKS[model] == "subevents":
        return resolve("corpus:hieve/xml", [".xml"]).files[0].parent
    sentences = list(read_conllu(find(GSD_TEST)))
    count = num_words // 17
    chosen = (sentences[at % len(sentences)].to_conllu() for at in range(count))
    (path := work / f"{model}.conllu").write_text("".join(chosen), encoding="utf-8")
    return path


def time_model(model: str, num_words: int, work: Path) -> list[Any]:
    texts = take(model, num_words)
    small = save(work / model, texts)
    large = save(work / f"{model}-large", take(model, 10 * num_words))
    lines, gold = small.with_suffix(".lines"), annotated(model, num_words, work)
    command = [ALLENNLP, TASKS[model], "--model", model, "--format", "jsonl"]
    seconds, memory = measure(*command, small)
    more_seconds, more_memory = measure(*command, large)
    gold_files = sorted(gold.iterdir())[-10:] if gold.is_dir() else [gold]
    ratios = [
        more_seconds / seconds,
        more_memory / memory,
        measure(ALLENNLP, "predict", model, lines)[0] / seconds,
        measure(sys.executable, "-c", API, model, lines)[0] / seconds,
        measure_server(model, texts) / seconds,
        measure(ALLENNLP, "evaluate", model, json.dumps(list(map(str, gold_files))))[0]
        / measure(*command, *gold_files)[0],
    ]
    return [model, f"{num_words:,}", seconds, memory, *(f"{each:.2f}" for each in ratios)]


def interfaces(models: Sequence[str], setting: Setting) -> Iterator[str]:
    rows = [time_model(m, min(WORDS[m], setting.max_words), setting.folder) for m in models]
    header = ["model", "words", "seconds", "MB", "10x text: time", "memory"]
    print_table([*header, "predict", "Python", "server", "evaluate"], rows)
    for model, _, _, _, longer, larger, *others in rows:
        yield (
            f"`{model}` {longer}x the time and {larger}x the memory, "
            f"the slowest interface {max(others, key=float)}x"
        )
