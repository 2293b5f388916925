"""Turn the archive that ``allennlp train`` wrote into a bundled model.

The weights are stored at half precision, and the files lose their owner and date.
"""

import argparse
import gzip
import io
import tarfile
from pathlib import Path

import torch
from allennlp.models.archival import NAMED_ARCHIVES

from my_library.pretrained import TASKS


def halve(weights: bytes) -> bytes:
    state = torch.load(io.BytesIO(weights), weights_only=True)
    buffer = io.BytesIO()
    torch.save({k: v.half() if v.is_floating_point() else v for k, v in state.items()}, buffer)
    return buffer.getvalue()


def bundle(source: Path, target: Path) -> None:
    packed = io.BytesIO()
    with tarfile.open(source) as trained, tarfile.open(fileobj=packed, mode="w") as bundled:
        for member in trained:
            if (file := trained.extractfile(member)) and not member.name.endswith(".lock"):
                data = halve(file.read()) if member.name == "weights.th" else file.read()
                entry = tarfile.TarInfo(member.name)
                entry.size = len(data)
                bundled.addfile(entry, io.BytesIO(data))
    target.write_bytes(gzip.compress(packed.getvalue(), mtime=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("name", choices=TASKS)
    arguments = parser.parse_args()
    bundle(arguments.archive, NAMED_ARCHIVES[arguments.name])
