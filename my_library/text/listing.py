"""Find the files below a folder."""

from collections.abc import Collection
from pathlib import Path

from my_library.errors import InputError


def list_files(path: Path, suffixes: Collection[str]) -> list[Path]:
    """A file itself, or the files below a folder that have one of ``suffixes``, sorted by name."""
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in path.rglob("*")
        if file.suffix.lower() in suffixes
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise InputError(f"{path}: holds no {' or '.join(suffixes)} file")
    return sorted(files, key=str)
