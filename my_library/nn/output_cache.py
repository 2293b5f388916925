"""Keep what frozen layers give for the training texts, so that they run once."""

from collections.abc import Callable, Hashable, Sequence
from weakref import WeakValueDictionary

from torch import Tensor

from my_library.nn.subwords import Ids


class OutputCache:
    """Once it is full, further texts are encoded each time. Epochs go round in a circle, so
    dropping the oldest entry would drop each just before its turn.
    """

    _shared: WeakValueDictionary[Hashable, "OutputCache"] = WeakValueDictionary()

    def __init__(self, max_bytes: float) -> None:
        self.free_bytes = max_bytes
        self.outputs: dict[Ids, Tensor] = {}

    @classmethod
    def shared(cls, layers: Hashable, max_bytes: float) -> "OutputCache":
        """One cache for all the models alive that have the same frozen ``layers``."""
        return cls._shared.setdefault((layers, max_bytes), cls(max_bytes))

    def get(
        self, windows: Sequence[Ids], encode: Callable[[list[Ids]], list[Tensor]]
    ) -> dict[Ids, Tensor]:
        missing = list(dict.fromkeys(ids for ids in windows if ids not in self.outputs))
        fresh = dict(zip(missing, encode(missing), strict=True))
        for ids, output in fresh.items():
            if output.nbytes <= self.free_bytes:
                self.free_bytes -= output.nbytes
                self.outputs[ids] = output.clone()  # A slice would keep its whole batch.
        return {ids: fresh[ids] if ids in fresh else self.outputs[ids] for ids in windows}
