"""Follow a model while it works, and stop it: a thread cannot be ended from outside."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import get_ident
from typing import Any

from torch.nn import Module
from torch.nn.modules.module import register_module_forward_hook


class Cancelled(Exception):
    """Nobody wants the result any more."""


@contextmanager
def after_each_step(callback: Callable[[Module, tuple[Any, ...]], None]) -> Iterator[None]:
    """Calls back with each layer that this thread has run, and its inputs. It may raise."""
    thread = get_ident()

    def hook(module: Module, inputs: tuple[Any, ...], _: Any) -> None:
        if get_ident() == thread:
            callback(module, inputs)

    with register_module_forward_hook(hook):
        yield
