"""Words a second from text in to result out, ours and the peers' in one run on one thread."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any

import torch
from more_itertools import chunked

import my_library
from benchmarks.common import UNSEEN_WORKS, find, print_table
from benchmarks.segmenters import peers
from my_library.configs import load_language
from my_library.nn.predictor import load_predictor
from my_library.subevents.predictor import SubeventPredictor
from my_library.subevents.reader import Example, read_examples


def best_time(work: Callable[[Any], Any], argument: Any, repeats: int = 2) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work(argument)
        times.append(time.perf_counter() - started)
    return min(times)


def compare(text: str, systems: dict[str, Callable[[str], Any]]) -> None:
    """The last system is the one to beat. Punctuation counts as words."""
    num_words = len(load_language("de").tokenize(text))
    speeds = {
        name: num_words / best_time(lambda run: list(run(text)), s) for name, s in systems.items()
    }
    peer, to_beat = list(speeds.items())[-1]
    rows = ([name, f"{speed:,.0f}", f"{speed / to_beat:.2f}"] for name, speed in speeds.items())
    print_table([f"{num_words:,} words", "words/s", f"times {peer}"], rows)


def against_spacy(name: str, text: str, pipeline: str) -> None:
    """spaCy runs without NER, if the pipeline is installed."""
    parser = my_library.load(name)
    systems: dict[str, Callable[[str], Any]] = {
        name: lambda text: [each.to_conllu() for each in parser(text)]
    }
    if find_spec(pipeline):
        import spacy

        nlp = spacy.load(pipeline, exclude=["ner"])
        systems[f"spaCy {pipeline}"] = lambda text: nlp.pipe(text.split("\n\n"))
    compare(text, systems)


def against_encoder(name: str, paragraphs: list[str], model_name: str, **options: Any) -> None:
    """Against a plain batched pass of the whole base encoder."""
    from transformers import AutoModel, AutoTokenizer

    encoder, tokenizer = (
        each.from_pretrained(model_name, **options) for each in (AutoModel, AutoTokenizer)
    )
    predictor = my_library.load(name)

    @torch.inference_mode()
    def encode(_: str) -> list[Any]:
        ordered = sorted(paragraphs, key=len)
        batches = (ordered[at : at + 4] for at in range(0, len(ordered), 4))
        return [encoder(**tokenizer(each, padding=True, return_tensors="pt")) for each in batches]

    compare(
        "\n\n".join(paragraphs), {name: lambda _: predictor.pipe(paragraphs), model_name: encode}
    )


def against_pair_passes(articles: list[Example], model_name: str, sample_size: int = 60) -> None:
    """Against the paper's way: a pass over two sentences for each pair of events, in batches.

    Only a random sample of the pairs is run, and its time scaled up.
    """
    from transformers import AutoModel, AutoTokenizer

    encoder, tokenizer = (each.from_pretrained(model_name) for each in (AutoModel, AutoTokenizer))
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
        theirs = best_time(lambda _: [encoder(**each) for each in batches], None, 1)
    theirs *= len(pairs) / sample_size
    predictor = load_predictor("en-subevents", SubeventPredictor)
    ours = best_time(list, predictor.pipe(each.document for each in articles), 1)
    rows = [["en-subevents", ours, theirs / ours], ["a pass for each pair", theirs, 1.0]]
    print_table([f"{len(pairs):,} event pairs", "seconds", "times the paper's way"], rows)


def main() -> None:
    from transformers import BertConfig

    torch.set_num_threads(1)
    books = [book for each in UNSEEN_WORKS for book in my_library.read(find(each))]
    paragraphs = [
        " ".join(book.text[b.start : b.end].split()) for book in books for b in book.blocks
    ]
    text = "\n\n".join(paragraphs)
    ours = {name: my_library.load(name) for name in ("de-segmenter", "rules")}
    flat = peers("de")
    compare(
        text,
        {
            name: (ours | flat)[name]
            for name in ("de-segmenter", "rules", "syntok", "pySBD", "SoMaJo")
        },
    )

    against_spacy("de-parser-fast", text, "de_core_news_sm")

    short = [each for each in paragraphs if len(each) < 1200]
    gbert = "deepset/gbert-base"
    against_encoder("de-parser", short[20:50], gbert, config=BertConfig.from_pretrained(gbert))
    examples = list(read_examples("corpus:hieve/xml#test", load_language("en")))
    against_pair_passes(examples, "FacebookAI/roberta-base")
    articles = [each.document.text for each in examples]
    against_spacy("en-parser-fast", "\n\n".join(articles), "en_core_web_sm")
    for name in ("en-parser", "en-subevents"):
        against_encoder(name, [a for a in articles if len(a) < 1900], "FacebookAI/roberta-base")

    commands = {
        "allennlp segment, one sentence": [
            str(Path(sys.executable).with_name("allennlp")),
            "segment",
            "-",
        ],
        'python -c "import torch"': [sys.executable, "-c", "import torch"],
    }
    launch = partial(subprocess.run, input=b"Geh.", capture_output=True, check=True)
    rows = ([name, f"{best_time(launch, each, 3):.2f}"] for name, each in commands.items())
    print_table(["whole process", "seconds"], rows)


if __name__ == "__main__":
    main()
