"""Our commands against themselves: other layouts, formats, outputs and numbers of workers."""

import filecmp
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmarks import books
from benchmarks.common import find, print_table
from benchmarks.rivals import Setting
from benchmarks.timing import ALLENNLP, command_seconds, cpu_seconds, measure
from my_library.nn.garbage import rare_collections
from my_library.pretrained import TASKS
from my_library.text.readers import read

_LARGE_FILES = {"de-segmenter": 1_000_000, "de-parser-fast": 400_000}
_FEATURES = [
    "segment",
    "segment --model rules",
    *(f"segment --format {each}" for each in ("brackets", "csv", "tei", "html")),
    "stylometry",
    "stylometry --by chapter",
    "stylometry --format html",
    "stylometry --by chapter --format html",
    "parse --model de-parser-fast",
    "parse --model de-parser-fast --split all",
    "parse --model de-parser-fast --format html",
]


def one_paragraph(setting: Setting) -> Iterator[str]:
    rows = []
    for model in ("de-segmenter", "en-segmenter", "de-parser-fast"):
        language = model[:2]
        texts = books.long_text(language, min(40_000, setting.max_words))
        lines = [" ".join(each.split()) for each in texts]
        apart, joined = (
            setting.seconds(model, language, books.save(setting.folder / "text.txt", lines, gap))
            for gap in ("\n\n", " ")
        )
        rows.append([model, f"{apart:.2f}", f"{joined:.2f}"])
        yield f"`{model}` {joined / apart:.2f}x the time"
    print_table(["seconds", "with blank lines", "as one paragraph"], rows)


def two_cores(setting: Setting) -> Iterator[str]:
    """Whole processes. Two commands at once, on half the text, show what the machine can gain."""
    rows = []
    for model, size in _LARGE_FILES.items():
        texts = books.long_text("de", size := min(size, setting.max_words))
        whole, half, tiny = (
            books.save(setting.folder / f"{count}.txt", texts[:count])
            for count in (len(texts), len(texts) // 2, 10)
        )
        command = [ALLENNLP, TASKS[model], "--model", model]
        outputs = [setting.folder / name for name in "ab"]
        start_up = measure(*command, tiny)[0]
        one, two = (
            measure(*command, whole, "-o", output, "--workers", workers)[0]
            for workers, output in enumerate(outputs, start=1)
        )
        if not filecmp.cmp(outputs[0], outputs[1], shallow=False):
            raise RuntimeError(f"workers change the result of {model}")
        started = time.perf_counter()
        with ThreadPoolExecutor(2) as threads:
            for run in [threads.submit(measure, *command, half, "-o", each) for each in outputs]:
                run.result()
        halves = time.perf_counter() - started
        rows.append([model, f"{size:,}", start_up, one, two, halves])
        yield (
            f"`{model}` {(one - start_up) / (two - start_up):.2f}x, with start-up {one / two:.2f}x "
            f"(two commands on halves: {one / halves:.2f}x)"
        )
    print_table(["seconds", "words", "start-up", "one worker", "two", "two commands"], rows)


def reading(setting: Setting) -> Iterator[str]:
    """Against ``segment`` on the same words as plain text."""
    tei = find("corpus:eltec-tei/DEU075.xml")
    files = {
        "TEI": tei,
        "EPUB": find("corpus:epub-alice/alice.epub"),
        "DOCX": books.save_docx(setting.folder / "book.docx", books.paragraphs_of(tei)),
    }
    rows = []
    for name, file in files.items():
        language = read(file)[0].language or ""
        with rare_collections():
            seconds = cpu_seconds(lambda each: read(each)[0].language, file)
        plain = books.save(setting.folder / "text.txt", books.paragraphs_of(file))
        segmenting = setting.seconds(f"{language}-segmenter", language, plain)
        rows.append([name, f"{seconds:.3f}", f"{segmenting:.3f}"])
        yield f"{name} {seconds / segmenting:.0%}"
    print_table(["seconds", "reading and language", "segmenting"], rows)


def features(setting: Setting) -> Iterator[str]:
    """Without start-up."""
    sizes = [min(100_000, setting.max_words) // each for each in (10, 1)]
    files = [setting.save(books.WARM_UP["de"], 3000)]
    files += [books.save(setting.folder / f"{n}.txt", books.long_text("de", n)) for n in sizes]
    rows, growths = [], {}
    for feature in _FEATURES:
        _, small, large = (
            command_seconds(*feature.split(), file, "-o", setting.output) for file in files
        )
        rows.append([f"`{feature}`", f"{small:.2f}", f"{large:.2f}"])
        growths[feature] = large / small
    print_table(["seconds", *(f"{size:,} words" for size in sizes)], rows)
    yield f"ten times the text takes at most {max(growths.values()):.1f}x the time"
