"""The page's analyses. Each runs in a thread of its own, and is kept to be shown and downloaded."""

import secrets
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import Any

from allennlp.common.checks import ConfigurationError

from my_library.commands.choice import Notice, analyse_by_language
from my_library.commands.server.models import Models
from my_library.commands.server.sources import Source
from my_library.commands.server.steps import Cancelled, after_each_step
from my_library.errors import InputError
from my_library.nn.predictor import TextPredictor
from my_library.nn.words import WordEncoder
from my_library.segmentation.nodes import SentenceTree

# Long enough to reload a page.
SECONDS_UNWATCHED = 10.0
MAX_KEPT = 50
MAX_KEPT_BYTES = 1_000_000_000
# Roughly what the records of a text take.
_BYTES_PER_CHARACTER = 100
_ADVICE = "name a model with --model, or state another --language"


class Analysis:
    """``state`` is ``running``, and then ``done``, ``failed`` or ``cancelled``.

    Without a ``model``, each document gets that of its language. ``used`` names those that ran.
    """

    def __init__(self, source: Source, task: str, model: str | None) -> None:
        self.id = secrets.token_urlsafe(12)
        self.source, self.task, self.model = source, task, model
        self.state, self.stage = "running", "Reading"
        self.records: list[Any] = []
        self.warnings: list[str] = []
        self.error: str | None = None
        self.used: list[str] = []
        self.ended = Event()
        self._encoders: list[WordEncoder] = []
        # In characters other than white space.
        self._size = self._encoded = self._finished = 0
        self._watchers: list[None] = []
        self._started = self._last_watched = time.monotonic()
        self._lock = Lock()

    def progress(self) -> dict[str, Any]:
        """Records come in large batches, so the words that the model has read count too."""
        done = max(self._encoded, self._finished)
        return {
            "state": self.state,
            "stage": self.stage,
            "percent": min(100 * done // self._size, 99) if done and self._size else None,
            "seconds": int(time.monotonic() - self._started),
        }

    @property
    def memory(self) -> int:
        return len(self.source.data) + _BYTES_PER_CHARACTER * self._size * bool(self.records)

    @contextmanager
    def watched(self) -> Iterator[None]:
        """An analysis that no page has waited for in a while cancels itself."""
        self._watchers.append(None)
        try:
            yield
        finally:
            self._last_watched = time.monotonic()
            self._watchers.pop()

    def cancel(self) -> None:
        self._end("cancelled")

    def run(self, models: Models) -> None:
        try:
            with after_each_step(self._after_step):
                records, warnings = self._analyse(models)
            self._end("done", records=records, warnings=warnings)
        except Cancelled:
            self.cancel()
        except (ConfigurationError, OSError) as error:
            self._end("failed", error=_for_page(str(error)))
        finally:
            self._end("failed", error="the analysis broke off; the server's terminal says why")

    def _end(self, state: str, **results: Any) -> None:
        """Only the first end counts."""
        with self._lock:
            if self.state == "running":
                vars(self).update(results, state=state)
                self.ended.set()

    def _analyse(self, models: Models) -> tuple[list[Any], list[str]]:
        documents = self.source.read()
        self._size = _count(each.text[b.start : b.end] for each in documents for b in each.blocks)
        records, notices = [], []
        for each in analyse_by_language(
            documents, self.task, self.model, lambda name: self._load(models, name)
        ):
            self._check()
            if isinstance(each, Notice):
                notices.append(each)
            else:
                records.append(each)
                parts = each.leaves() if isinstance(each, SentenceTree) else [each]
                self._finished += _count(part.text or "" for part in parts)
        if not records and (errors := [each.message for each in notices if each.is_error]):
            raise InputError(errors[0])
        return records, [_for_page(each.message) for each in notices]

    def _load(self, models: Models, name: str) -> TextPredictor:
        self._check()
        if name in self.used:
            return models.get(name, self.task)
        self.stage = f"Loading {name}"
        predictor = models.get(name, self.task)
        self.used.append(name)
        if isinstance(encoder := getattr(predictor._model, "word_encoder", None), WordEncoder):
            self._encoders.append(encoder)
        self.stage = f"Analysing with {' and '.join(self.used)}"
        return predictor

    def _after_step(self, module: Any, inputs: tuple[Any, ...]) -> None:
        self._check()
        if module in self._encoders:
            self._encoded += _count(word for words in inputs[0] for word in words)

    def _check(self) -> None:
        is_left = not self._watchers and time.monotonic() - self._last_watched > SECONDS_UNWATCHED
        if is_left or self.ended.is_set():
            raise Cancelled


class Analyses:
    """Those that were looked at last, as many as fit. The newest and the running always stay."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._kept: OrderedDict[str, Analysis] = OrderedDict()
        self._lock = Lock()

    def start(self, source: Source, task: str, model: str | None) -> Analysis:
        source.check()
        analysis = Analysis(source, task, model)
        with self._lock:
            for each in [each for each in self._kept.values() if each.ended.is_set()]:
                memory = sum(kept.memory for kept in self._kept.values())
                if len(self._kept) >= MAX_KEPT or memory > MAX_KEPT_BYTES:
                    del self._kept[each.id]
            self._kept[analysis.id] = analysis
        name = f"analysis {analysis.id}"
        Thread(target=analysis.run, args=[self._models], name=name, daemon=True).start()
        return analysis

    def get(self, key: str) -> Analysis | None:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)


def _count(texts: Iterable[str]) -> int:
    return sum(len(word) for text in texts for word in text.split())


def _for_page(message: str) -> str:
    return message.replace(_ADVICE, "choose a model from the list")
