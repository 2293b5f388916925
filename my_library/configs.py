"""The templates. A Jsonnet config in any folder can ``import 'my_library/training_config/...'``."""

import json
from functools import cache
from pathlib import Path

from allennlp.common import Params
from allennlp.common.params import IMPORT_FOLDERS, IMPORT_VALUES, parse_overrides

from my_library.text.abbreviations import library_abbreviations
from my_library.text.languages import Language

_PACKAGE = Path(__file__).parent
# A wheel has the templates inside the package, and a clone has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "training_config").is_dir() else _PACKAGE.parent
FOLDER: Path = _HOME / "training_config"

IMPORT_FOLDERS["my_library/training_config/"] = FOLDER
IMPORT_VALUES["my_library/abbreviations/"] = library_abbreviations


@cache
def load_language(code: str, for_segmenter: bool = False) -> Language:
    """A language as a model that is trained today gets it."""
    function = "for_segmenter" if for_segmenter else "get"
    path = json.dumps(str(FOLDER / "languages.libsonnet"))
    values = parse_overrides(f"(import {path}).{function}({json.dumps(code)})")
    return Language.from_params(Params(values))
