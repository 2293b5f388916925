"""Whole processes on one thread: each interface, ten times the text, and each feature."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import Request, urlopen

from benchmarks.common import GSD_TEST, find, print_table
from my_library.configs import load_language
from my_library.pretrained import TASKS
from my_library.subevents.reader import read_examples
from my_library.text.conllu import read_conllu
from my_library.text.corpora import resolve
from my_library.text.readers import read

ALLENNLP = Path(sys.executable).with_name("allennlp")
ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1"}
# No model was trained on Hesse.
BOOKS = [f"corpus:gutenberg-hesse/{name}-8.txt" for name in (41051, 41907, 42338, 49908, 2499)]
WORDS = {"de-segmenter": 100_000, "de-parser-fast": 60_000, "de-parser": 3000, "en-subevents": 3000}
API = """import json, sys, my_library
texts = [json.loads(line)["text"] for line in open(sys.argv[2], encoding="utf-8")]
results = list(my_library.load(sys.argv[1]).pipe(texts))"""


def measure(*command: Any) -> tuple[float, int]:
    """Seconds, and peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=ENVIRONMENT)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"failed: {command}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return time.perf_counter() - started, usage.ru_maxrss // unit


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
    if TASKS[model] == "subevents":
        pieces = [
            each.document.text for each in read_examples("corpus:hieve/xml", load_language("en"))
        ][::-1]
    else:
        books = [book for each in BOOKS for book in read(find(each))]
        pieces = [book.text[b.start : b.end] for book in books for b in book.blocks]
    taken: list[str] = []
    while num_words > 0:
        taken.append(pieces[len(taken) % len(pieces)])
        num_words -= len(load_language("de").tokenize(taken[-1]))
    return taken if TASKS[model] == "subevents" else ["\n\n".join(taken)]


def save(folder: Path, texts: list[str]) -> Path:
    """A folder of the texts, with the same as JSON lines beside it."""
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    lines = (json.dumps({"text": text}) + "\n" for text in texts)
    folder.with_suffix(".lines").write_text("".join(lines))
    return folder


def annotated(model: str, work: Path) -> Path:
    """A file with gold labels, of about the model's size of input."""
    if TASKS[model] == "subevents":
        return resolve("corpus:hieve/xml", [".xml"]).files[0].parent
    sentences = list(read_conllu(find(GSD_TEST)))
    count = WORDS[model] // 17
    chosen = (sentences[at % len(sentences)].to_conllu() for at in range(count))
    (path := work / f"{model}.conllu").write_text("".join(chosen), encoding="utf-8")
    return path


def time_model(model: str, work: Path) -> list[Any]:
    texts = take(model, WORDS[model])
    small = save(work / model, texts)
    large = save(work / f"{model}-large", take(model, 10 * WORDS[model]))
    lines, gold = small.with_suffix(".lines"), annotated(model, work)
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
    return [model, f"{WORDS[model]:,}", seconds, memory, *(f"{each:.2f}" for each in ratios)]


def time_features(work: Path) -> None:
    sizes = (10_000, 100_000)
    folders = [save(work / str(size), take("de-segmenter", size)) for size in sizes]
    features = [
        "segment --model rules",
        "segment --format brackets",
        "segment --format html",
        "stylometry --format html",
        "parse --model de-parser-fast",
        "parse --model de-parser-fast --split all",
        "parse --model de-parser-fast --format html",
    ]
    rows = [
        [f"`{each}`", *(measure(ALLENNLP, *each.split(), folder)[0] for folder in folders)]
        for each in features
    ]
    print_table(["seconds", *(f"{size:,} words" for size in sizes)], rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parts", nargs="*", default=[*WORDS, "features"], help="models, features")
    parts = options.parse_args().parts
    header = ["model", "words", "seconds", "MB", "10x text: time", "memory"]
    with TemporaryDirectory() as work:
        rows = [time_model(each, Path(work)) for each in parts if each != "features"]
        print_table([*header, "predict", "Python", "server", "evaluate"], rows)
        if "features" in parts:
            time_features(Path(work))


if __name__ == "__main__":
    main()
