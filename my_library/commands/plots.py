"""``--plots``: PNG files that carry their own receipts."""

import hashlib
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from allennlp.common.file_utils import open_whole

from my_library.commands.job import incomplete_path
from my_library.commands.partials import remove_partial_files
from my_library.commands.receipts import Receipt, kept_message, places, reason_to_keep


def write_plots(
    images: Mapping[str, bytes], folder: Path, inputs: Sequence[str], is_whole: bool
) -> list[str]:
    """Write ``NAME.png`` for each image, and give a message for each file that is kept instead.

    A plot is replaced if it is untouched, all its inputs are among ``inputs``, and none failed.
    """
    from PIL import Image, PngImagePlugin

    folder.mkdir(parents=True, exist_ok=True)
    remove_partial_files(folder)
    sources, kept = [places(Path(each), folder) for each in inputs], []
    for name, content in images.items():
        (folder / f".{name}.partial").unlink(missing_ok=True)  # As version 0.1.0 named them.
        path, image = folder / f"{name}.png", Image.open(io.BytesIO(content))
        if path.exists() and not is_whole:
            path, earlier = incomplete_path(path), path
            kept.append(f"{earlier} is kept; the good files are in {path}")
        elif path.exists():
            receipt, digest = _inspect(path)
            if digest != _pixels(image) and (reason := reason_to_keep(receipt, digest, sources)):
                kept.append(kept_message(path, reason))
                continue
        notes = PngImagePlugin.PngInfo()
        notes.add_text("Receipt", Receipt(sources, {_pixels(image): ""}).to_json())
        with open_whole(path) as file:
            image.save(cast(Any, file).buffer, "png", pnginfo=notes, dpi=image.info["dpi"])
    return kept


def _pixels(image: Any) -> str:
    return hashlib.sha256(image.convert("RGBA").tobytes()).hexdigest()


def _inspect(path: Path) -> tuple[Receipt | None, str]:
    from PIL import Image

    try:
        with Image.open(path) as image:
            return Receipt.from_json(image.info.get("Receipt", "")), _pixels(image)
    except OSError:  # It is no picture.
        return None, ""
