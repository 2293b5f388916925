"""The bundled archives, which the commands and ``load`` find by name. Each has a card here."""

from pathlib import Path

from allennlp.models.archival import NAMED_ARCHIVES

# Each model's subcommand. A task's default model comes first.
TASKS = {
    "de-segmenter": "segment",
    "en-segmenter": "segment",
    "rules": "segment",
    "en-rules": "segment",
    "de-parser": "parse",
    "de-parser-fast": "parse",
    "en-subevents": "subevents",
}

NAMED_ARCHIVES.update({name: Path(__file__).with_name(f"{name}.tar.gz") for name in TASKS})
