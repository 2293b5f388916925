"""The models that the server offers."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

from allennlp.common.checks import check_for_gpu

from my_library.commands.choice import PREDICTORS
from my_library.errors import InputError
from my_library.nn.predictor import TextPredictor, load_predictor
from my_library.pretrained import TASKS
from my_library.text.listing import printable


class Models:
    """The bundled models, loaded on first use, and the archives named at the start. No others."""

    def __init__(self, archives: Sequence[str], cuda_device: int) -> None:
        check_for_gpu(cuda_device)
        self.cuda_device = cuda_device
        self.loaded = {
            printable(name): load_predictor(name, TextPredictor, cuda_device) for name in archives
        }
        tasks = TASKS | {
            name: task
            for name, predictor in self.loaded.items()
            for task, kind in PREDICTORS.items()
            if isinstance(predictor, kind)
        }
        self.by_task = {task: [n for n in tasks if tasks[n] == task] for task in PREDICTORS}
        # transformers cannot load two encoders at once. A segmenter has none, and need not wait.
        self._loading = dict.fromkeys(PREDICTORS, Lock()) | {"segment": Lock()}

    def get(self, name: Any, task: str) -> TextPredictor:
        if name not in (choices := self.by_task[task]):
            raise InputError(f"expected one of the models {', '.join(choices)}, but got {name!r}")
        if name not in self.loaded:
            with self._loading[task]:
                if name not in self.loaded:
                    self.loaded[name] = load_predictor(name, TextPredictor, self.cuda_device)
        return self.loaded[name]
