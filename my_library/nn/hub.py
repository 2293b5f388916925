"""Load a pretrained transformer from Hugging Face or a folder."""

import logging
from pathlib import Path
from typing import Any

import torch
from allennlp.common.confinement import fetching

from my_library.errors import InputError

logger = logging.getLogger(__name__)


def load_transformer(
    model_name: str, revision: str | None, model_type: str | None
) -> tuple[Any, Any]:
    """The tokenizer and the model. The network is used only if a file of theirs is missing."""
    with fetching(encoders=1):
        try:
            return _load(model_name, revision, model_type, local_files_only=True)
        except InputError:
            if Path(model_name).is_dir():
                raise
        logger.warning("Downloading %s from Hugging Face. This happens once.", model_name)
        return _load(model_name, revision, model_type, local_files_only=False)


def _load(
    model_name: str, revision: str | None, model_type: str | None, local_files_only: bool
) -> tuple[Any, Any]:
    import transformers
    from allennlp.common.cached_transformers import NO_REMOTE_CODE, load_tokenizer

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options: dict[str, Any] = {"revision": revision, "local_files_only": local_files_only}
    no_code: dict[str, Any] = NO_REMOTE_CODE
    try:
        config = transformers.CONFIG_MAPPING[model_type] if model_type else transformers.AutoConfig
        options["config"] = config.from_pretrained(model_name, **options, **no_code)
        tokenizer = load_tokenizer(
            model_name, add_prefix_space=True, split_special_tokens=True, **options
        )
        model, report = transformers.AutoModel.from_pretrained(
            model_name, dtype=torch.float32, output_loading_info=True, **options, **no_code
        )
    except Exception as error:  # Each kind of missing or damaged file fails in its own way.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"cannot load the encoder {model_name}, which must be a folder or a Hugging Face model "
            f"(its first use needs the network): {cause}"
        ) from error
    # transformers fills the gaps with random numbers. We never use the pooler.
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise InputError(f"the encoder {model_name} lacks weights, such as {missing[0]}")
    return tokenizer, model
