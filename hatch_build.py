"""Build hook that puts AllenNLP, with the changes in ``patches/``, into our wheel.

AllenNLP is archived and pins libraries that are years old, and pip cannot override a pin. So the
official wheels are downloaded, checked, pruned and patched here, as a Linux distribution would.
The wheel also gets ``training_config/``.
"""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import patch_ng
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

UPSTREAM = {
    "allennlp": "d840f2cb285ded77f48fbe5c8f52fe955dc48d4462cae2baf4668eca10dd42fb",
    "allennlp-models": "2bd0f7f80e9b26182314e2b6534e6e8a414b2894db11065673aa7aca15554785",
}
UPSTREAM_VERSION = "2.10.1"

# What needs torchvision, fairscale, checklist, wandb or a part of huggingface_hub that is gone.
LEFT_OUT = (
    "commands/_checklist_internal.py",
    "commands/checklist.py",
    "commands/push_to_hf.py",
    "common/push_to_hf.py",
    "common/testing/checklist_test.py",
    "confidence_checks/task_checklists",
    "data/image_loader.py",
    "modules/backbones/vilbert_backbone.py",
    "modules/vision",
    "nn/checkpoint/fairscale_checkpoint_wrapper.py",
    "nn/parallel/fairscale_fsdp_accelerator.py",
    "sanity_checks",
    "training/callbacks/wandb.py",
)
KEPT_MODELS = ("__init__.py", "version.py", "common", "structured_prediction")


def is_kept(member: str) -> bool:
    package, _, rest = member.partition("/")
    if package == "allennlp":
        return not rest.startswith(LEFT_OUT)
    return package == "allennlp_models" and rest.startswith(KEPT_MODELS)


def download(folder: Path) -> list[Path]:
    requirements = folder / "upstream.txt"
    requirements.write_text(
        "".join(
            f"{name}=={UPSTREAM_VERSION} --hash=sha256:{digest}\n"
            for name, digest in UPSTREAM.items()
        )
    )
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    subprocess.run([*pip, "--require-hashes", "-r", requirements, "-d", folder], check=True)
    return sorted(folder.glob("*.whl"))


def unpack(wheel: Path, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        members = archive.namelist()
        archive.extractall(folder, [member for member in members if is_kept(member)])
        licence = next(member for member in members if member.endswith(".dist-info/LICENSE"))
        (folder / wheel.name.partition("-")[0] / "LICENSE").write_bytes(archive.read(licence))


def apply_patches(patches: Path, folder: Path) -> None:
    notice = [f"This is AllenNLP {UPSTREAM_VERSION} (see LICENSE), changed as follows."]
    for path in sorted(patches.glob("*.patch")):
        patch = patch_ng.fromfile(str(path))
        # patch-ng drops a/ and b/ itself. With "strip", a new file would lose one more folder.
        if not patch or not patch.apply(root=str(folder)):
            raise RuntimeError(f"{path.name} does not apply to AllenNLP {UPSTREAM_VERSION}")
        notice.append(path.read_text(encoding="utf-8").partition("\n\n")[0])
    (folder / "allennlp" / "NOTICE").write_text("\n\n".join(notice) + "\n", encoding="utf-8")


class PatchedAllenNlp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = Path(tempfile.mkdtemp())
        for wheel in download(self.folder):
            unpack(wheel, self.folder)
        apply_patches(Path(self.root, "patches"), self.folder)
        for package in ("allennlp", "allennlp_models"):
            build_data["force_include"][str(self.folder / package)] = package
        if version != "editable":  # An editable install reads the templates where they are.
            templates = str(Path(self.root, "training_config"))
            build_data["force_include"][templates] = "my_library/training_config"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.folder)
