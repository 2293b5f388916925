"""The bundled archives, which the commands and ``load`` find by name. Each has a card here."""

from pathlib import Path
from typing import NamedTuple

from allennlp.models.archival import NAMED_ARCHIVES


class Bundled(NamedTuple):
    """``task`` is the model's subcommand."""

    task: str
    language: str


# A language gets its first model for a task, and a text too short to tell the task's first.
MODELS = {
    "de-segmenter": Bundled("segment", "de"),
    "en-segmenter": Bundled("segment", "en"),
    "rules": Bundled("segment", "de"),
    "en-rules": Bundled("segment", "en"),
    "de-parser": Bundled("parse", "de"),
    "de-parser-fast": Bundled("parse", "de"),
    "en-parser": Bundled("parse", "en"),
    "en-parser-fast": Bundled("parse", "en"),
    "en-subevents": Bundled("subevents", "en"),
}
TASKS = {name: model.task for name, model in MODELS.items()}

NAMED_ARCHIVES.update({name: Path(__file__).with_name(f"{name}.tar.gz") for name in MODELS})


def default_models(task: str) -> dict[str | None, str]:
    """The model for each language that has one. None stands for a language that is not known.

    >>> default_models("segment")
    {None: 'de-segmenter', 'de': 'de-segmenter', 'en': 'en-segmenter'}
    """
    defaults: dict[str | None, str] = {}
    for name, model in MODELS.items():
        if model.task == task:
            defaults.setdefault(None, name)
            defaults.setdefault(model.language, name)
    return defaults
