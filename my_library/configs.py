"""The templates. A Jsonnet config in any folder can ``import 'my_library/training_config/...'``."""

import json
from functools import cache
from pathlib import Path

from allennlp.common import Params
from allennlp.common.params import IMPORT_FOLDERS, evaluate_snippet

from my_library.text.languages import Language

_PACKAGE = Path(__file__).parent
# A wheel has the templates inside the package, and a clone has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "training_config").is_dir() else _PACKAGE.parent
FOLDER: Path = _HOME / "training_config"

IMPORT_FOLDERS["my_library/training_config/"] = FOLDER


@cache
def load_language(code: str) -> Language:
    """A language as a model that is trained today gets it."""
    snippet = f"(import 'languages.libsonnet').get({json.dumps(code)})"
    return Language.from_params(Params(json.loads(evaluate_snippet(str(FOLDER / "_"), snippet))))
