"""Make named tuples quickly, where there is one for each word."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

Record = TypeVar("Record", bound=tuple)


def maker(kind: type[Record]) -> Callable[[Iterable[Any]], Record]:
    """Twice as fast as the class and its ``_make``, which are written in Python. Checks nothing."""
    return partial(tuple.__new__, kind)
