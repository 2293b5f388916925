"""Lets a Jsonnet config in any folder ``import 'my_library/training_config/...'``."""

from pathlib import Path

from allennlp.common.params import IMPORT_FOLDERS

_PACKAGE = Path(__file__).parent
# A wheel has the templates inside the package, and a clone has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "training_config").is_dir() else _PACKAGE.parent
FOLDER: Path = _HOME / "training_config"

IMPORT_FOLDERS["my_library/training_config/"] = FOLDER
