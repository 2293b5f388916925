"""Nested structure in text: clauses and quoted sentences, UD trees, and subevents.

Importing the package registers its readers, models, predictors and commands with AllenNLP.
"""

from pathlib import Path
from typing import Any

from my_library import commands, configs, nn, parsing, pretrained, segmentation, subevents, views
from my_library.errors import InputError
from my_library.nn.predictor import TextPredictor, load_predictor
from my_library.text.documents import Document
from my_library.text.readers import read

__all__ = [
    "Document",
    "InputError",
    "commands",
    "configs",
    "load",
    "nn",
    "parsing",
    "pretrained",
    "read",
    "segmentation",
    "subevents",
    "views",
]


def load(name_or_path: str | Path, cuda_device: int = -1, **options: Any) -> TextPredictor[Any]:
    """The predictor of a bundled model or an archive. ``options`` go to the predictor.

    >>> [sentence.depth for sentence in load("rules")("Geh, wenn du kannst. Bald.")]
    [1, 0]
    """
    return load_predictor(name_or_path, TextPredictor, cuda_device, **options)
