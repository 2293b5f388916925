"""Let results draw themselves in Jupyter."""

from functools import singledispatch
from typing import Any, TypeVar

Record = TypeVar("Record")


@singledispatch
def to_html(result: Any) -> str | None:
    """The views register their pictures here. With None, Jupyter shows a result as text."""
    return None


class Drawable:
    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return to_html(self)


class DrawableList(list[Record], Drawable):
    """The records of one text: a plain list that can be drawn."""
