"""Find a model and read its description, without the seconds that loading it takes."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from directqe.config.settings import BackboneSettings, parse_backbone
from directqe.errors import DirectQEError
from directqe.migration import upgrade_model, upgrade_network
from directqe.storage import read_manifest


class StoredMember(NamedTuple):
    folder: Path
    backbone_folder: Path
    settings: BackboneSettings


def find_model(name: str | Path) -> tuple[Path, dict[str, Any]]:
    """The folder and manifest of a model, given as a folder or as `owner/name` on the Hugging Face Hub."""
    folder = Path(name).expanduser()
    if re.fullmatch(r"\w[\w.-]*/[\w.-]+", str(name)) and not folder.parent.exists():
        folder = _download(str(name))
    return folder, upgrade_model(read_manifest(folder, "model"))


def stored_members(name: str | Path) -> list[StoredMember]:
    model, manifest = find_model(name)
    members = []
    for number, backbone in enumerate(manifest["member_backbones"]):
        folder = model / "members" / str(number)
        members.append(StoredMember(folder, model / "backbones" / str(backbone), member_settings(folder)))
    return members


def member_settings(detector: Path) -> BackboneSettings:
    return parse_backbone(upgrade_network(read_manifest(detector, "detector"), detector)["backbone"])


def _download(repository: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(repository, allow_patterns=["*.json", "*.safetensors", "README.md"]))
    except (OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise DirectQEError(
            f"{repository} is not a folder, and the Hugging Face Hub did not give it: {reason}"
        ) from error
