"""Clear an output folder of what killed runs left in it."""

import re
from pathlib import Path

from allennlp.common.output_files import remove_stale

from my_library.views.formats import WRITERS

_ENDINGS = "|".join({"csv", "html", "png", "text"}.union(*WRITERS.values()))
# As ``open_whole`` names them. It cuts a long name, and with it the ending.
_PARTIAL = re.compile(rf"(\.(?:.+\.(?:{_ENDINGS})|.{{55}})\.)[0-9a-f]+\.partial", re.DOTALL)


def remove_partial_files(folder: Path) -> None:
    """At any depth and for any output. Those that a live run is writing stay."""
    for file in folder.rglob(".*.partial"):
        if match := _PARTIAL.fullmatch(file.name):
            remove_stale(file.parent, match[1])
