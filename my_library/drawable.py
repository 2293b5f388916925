"""Let results draw themselves in Jupyter."""

from typing import TypeVar

Record = TypeVar("Record")


class Drawable:
    __slots__ = ()

    def _repr_html_(self) -> str:
        from my_library.views.pages import draw  # The views import the records.

        return draw(self)


class Sentences(list[Record], Drawable):
    """The sentences of one text: a plain list that can be drawn."""
