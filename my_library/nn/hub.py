"""Load a pretrained transformer from Hugging Face or a folder."""

import logging
from pathlib import Path
from typing import Any

import torch

from my_library.errors import InputError

logger = logging.getLogger(__name__)


def load_transformer(
    model_name: str, revision: str | None, model_type: str | None
) -> tuple[Any, Any]:
    """The tokenizer and the model."""
    import transformers
    from huggingface_hub import try_to_load_from_cache

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        is_here = Path(model_name).is_dir() or isinstance(
            try_to_load_from_cache(model_name, "model.safetensors", revision=revision), str
        )
        if not is_here:
            logger.warning("Downloading %s from Hugging Face. This happens once.", model_name)
        options: dict[str, Any] = {
            "revision": revision,
            "trust_remote_code": False,
            "local_files_only": is_here,
        }
        config = transformers.CONFIG_MAPPING[model_type] if model_type else transformers.AutoConfig
        options["config"] = config.from_pretrained(model_name, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            model_name, add_prefix_space=True, split_special_tokens=True, **options
        )
        model = transformers.AutoModel.from_pretrained(model_name, dtype=torch.float32, **options)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the encoder {model_name}, which must be a folder or a Hugging Face model "
            f"(its first use needs the network): {str(error).splitlines()[0]}"
        ) from error
    return tokenizer, model
