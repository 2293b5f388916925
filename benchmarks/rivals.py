"""Our models against their peers, on the same files in the same run."""

import json
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import torch
from more_itertools import chunked

from benchmarks import books, peers
from benchmarks.common import print_table
from benchmarks.timing import ALLENNLP, command_seconds, cpu_seconds, measure
from my_library.configs import load_language
from my_library.nn.predictor import load_predictor
from my_library.pretrained import TASKS
from my_library.subevents.predictor import SubeventPredictor
from my_library.subevents.reader import read_examples

# Enough for a parser to load its lexicon and its segmenter.
_WARM_UP_WORDS = 3000


class Setting(NamedTuple):
    """Files go to ``folder``. No text has more than about ``max_words``."""

    folder: Path
    max_words: int

    @property
    def output(self) -> Path:
        return self.folder / "output"

    def save(self, name: str, max_words: int = sys.maxsize) -> Path:
        texts = books.first(books.paragraphs(name), min(max_words, self.max_words))
        return books.save(self.folder / f"{name}.txt", texts)

    def seconds(self, system: str, language: str, file: Path) -> float:
        """A peer or a bundled model, after a first call on another text."""
        _warm_up(self, system, language)
        return _seconds(system, language, file, self.output)


@cache
def _peer(name: str, language: str) -> peers.Peer:
    return peers.PEERS[name](language)


def _seconds(system: str, language: str, file: Path, output: Path) -> float:
    if system in peers.PEERS:
        return cpu_seconds(peers.write, _peer(system, language), file, output)
    if TASKS[system] == "subevents":
        lines = (json.dumps({"text": each}) for each in peers.paragraphs(file))
        file = books.save(file.with_suffix(".jsonl"), lines, "\n")
    return command_seconds(TASKS[system], file, "--model", system, "-o", output)


@cache
def _warm_up(setting: Setting, system: str, language: str) -> None:
    is_slow = system in ("the base encoder", "en-subevents")
    file = setting.save(books.WARM_UP[language], 100 if is_slow else _WARM_UP_WORDS)
    _seconds(system, language, file, setting.output)


def race(
    setting: Setting,
    model: str,
    rivals: Sequence[str],
    others: Sequence[str] = (),
    names: Sequence[str] = (),
    max_words: int = sys.maxsize,
) -> str:
    """Print words a second for each text, and give the median and the lowest ratio to each rival.

    ``others`` are only shown.
    """
    language = model[:2]
    systems = [
        each
        for each in (model, *rivals, *others)
        if each not in peers.PEERS or peers.is_installed(each, language)
    ]
    ratios: dict[str, list[float]] = {each: [] for each in rivals if each in systems}
    rows = []
    for name in names or books.BOOKS[language]:
        size = books.count_words((file := setting.save(name, max_words)).read_text("utf-8"))
        speeds = {each: size / setting.seconds(each, language, file) for each in systems}
        for rival, found in ratios.items():
            found.append(speeds[model] / speeds[rival])
        shown = [f"{each:,.0f}" for each in (size, *speeds.values())]
        rows.append([name, *shown, *(f"{found[-1]:.2f}" for found in ratios.values())])
    print_table(["words a second", "words", *systems, *(f"times {each}" for each in ratios)], rows)
    return "; ".join(
        f"{median(ratios[each]):.2f}x {each} usually, {min(ratios[each]):.2f}x at worst"
        if each in ratios
        else f"{each} is not installed"
        for each in rivals
    )


def start_up(setting: Setting) -> Iterator[str]:
    """What ``race`` leaves out: whole processes on a paragraph or two."""
    seconds = {"import torch": measure(sys.executable, "-c", "import torch")[0]}
    for language, name in books.WARM_UP.items():
        file = setting.save(name, 100)
        for model in (f"{language}-segmenter", f"{language}-parser-fast"):
            seconds[model] = measure(ALLENNLP, TASKS[model], file, "--model", model)[0]
        for peer in filter(lambda each: peers.is_installed(each, language), ("SoMaJo", "spaCy")):
            command = [sys.executable, "-m", peers.__name__, peer, language, file, setting.output]
            seconds[f"{peer} ({language})"] = measure(*command)[0]
    print_table(["start-up", "seconds"], ([name, f"{each:.2f}"] for name, each in seconds.items()))
    for name in ("de-segmenter", "de-parser-fast", "import torch"):
        yield f"`{name}` {seconds[name]:.1f} s"


def against_pair_passes(_: Setting, sample_size: int = 60) -> Iterator[str]:
    """Against the paper's way: a pass over two sentences for each pair of events, in batches.

    Only a random sample of the pairs is run, and its time scaled up.
    """
    from transformers import AutoModel, AutoTokenizer

    name = "FacebookAI/roberta-base"
    encoder, tokenizer = (each.from_pretrained(name) for each in (AutoModel, AutoTokenizer))
    articles = list(read_examples("corpus:hieve/xml#test", load_language("en")))
    pairs = [
        " ".join(document.text[slice(*layout.sentences[at])] for at in sorted({*two}))
        for document, layout, _ in articles
        for two in combinations(map(layout.sentence_of, document.events or []), 2)
    ]
    sample = sorted(Random(0).sample(pairs, sample_size), key=len)
    with torch.inference_mode():
        batches = [
            tokenizer(each, padding=True, return_tensors="pt") for each in chunked(sample, 6)
        ]
        theirs = cpu_seconds(lambda: [encoder(**each) for each in batches])
    theirs *= len(pairs) / sample_size
    predictor = load_predictor("en-subevents", SubeventPredictor)
    ours = cpu_seconds(list, predictor.pipe(each.document for each in articles))
    rows = [["en-subevents", ours], ["a pass for each pair", theirs]]
    print_table([f"{len(pairs):,} event pairs", "seconds"], rows)
    yield f"{theirs / ours:.0f}x"
