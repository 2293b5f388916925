"""The counts behind accuracies and F1 scores."""

from collections import Counter
from collections.abc import Hashable, Iterable

import numpy
import torch.distributed
from allennlp.common.util import is_distributed
from numpy.typing import NDArray


def match(found: Iterable[Hashable], gold: Iterable[Hashable]) -> tuple[int, int, int]:
    """The right, found and gold counts of two multisets."""
    ours, theirs = Counter(found), Counter(gold)
    return (ours & theirs).total(), ours.total(), theirs.total()


class Scores:
    """Named scores, each the F1 of found against gold items. With equal totals, F1 is accuracy."""

    def __init__(self) -> None:
        self._counts: dict[str, NDArray] = {}

    def add(self, name: str, right: float, found: float, gold: float) -> None:
        self._counts[name] = self._counts.get(name, 0) + numpy.array([right, found, gold])

    def add_accuracy(self, name: str, right: float, total: float) -> None:
        self.add(name, right, total, total)

    def compare(self, name: str, found: Iterable[Hashable], gold: Iterable[Hashable]) -> None:
        """Match two multisets.

        >>> scores = Scores()
        >>> scores.compare("f1", "aab", "a")
        >>> scores.get_metrics()
        {'f1': 0.5}
        """
        self.add(name, *match(found, gold))

    def get_metrics(self, reset: bool = False, detailed: Iterable[str] = ()) -> dict[str, float]:
        """The scores, and precision and recall for the ``detailed`` names, which end in ``f1``.

        Workers pool their counts only at a reset, so they may run different numbers of batches.
        """
        shards = [self._counts]
        if reset and is_distributed():
            shards = [{}] * torch.distributed.get_world_size()
            torch.distributed.all_gather_object(shards, self._counts)
        metrics = {}
        for name in dict.fromkeys(name for shard in shards for name in shard):
            right, found, gold = numpy.sum([s[name] for s in shards if name in s], axis=0).tolist()
            metrics[name] = 2 * right / (found + gold or 1)
            if name in detailed:
                stem = name.removesuffix("f1")
                metrics[f"{stem}precision"] = right / (found or 1)
                metrics[f"{stem}recall"] = right / (gold or 1)
        if reset:
            self._counts = {}
        return metrics
