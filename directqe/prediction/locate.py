"""Find a model and read its description, without the seconds that loading it takes."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from directqe.config.settings import BackboneSettings, parse_backbone
from directqe.errors import DirectQEError
from directqe.migration import upgrade_model, upgrade_network
from directqe.storage import MANIFEST, fingerprint, read_manifest

SHIPPED = Path(__file__).parents[1] / "shipped"  # has a folder for each model that comes with the package


class StoredMember(NamedTuple):
    folder: Path
    backbone_folder: Path
    settings: BackboneSettings
    is_shipped: bool = False  # so its backbone's folder is in the user's cache, or is yet to be made there


def find_model(name: str | Path) -> tuple[Path, dict[str, Any]]:
    """The folder and manifest of a model, given as a folder, a shipped one's name, or `owner/name` on the Hub."""
    folder = Path(name).expanduser()
    if _is_shipped_name(str(name)) and not (folder / MANIFEST).exists():
        folder = SHIPPED / name
    elif _is_hub_name(str(name)):
        folder = _download(str(name))
    return folder, upgrade_model(read_manifest(folder, "model"))


def names_a_model(name: str) -> bool:
    return _is_shipped_name(name) or _is_hub_name(name) or (Path(name).expanduser() / MANIFEST).exists()


def _is_shipped_name(name: str) -> bool:
    return name in (model.name for model in SHIPPED.iterdir())


def _is_hub_name(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*/[\w.-]+", name)) and not Path(name).parent.exists()


def stored_members(name: str | Path) -> list[StoredMember]:
    model, manifest = find_model(name)
    members = []
    for number, backbone in enumerate(manifest["member_backbones"]):
        folder = model / "members" / str(number)
        settings = member_settings(folder)
        backbone_folder = _cached_encoder(settings) if backbone is None else model / "backbones" / str(backbone)
        members.append(StoredMember(folder, backbone_folder, settings, is_shipped=backbone is None))
    return members


def _cached_encoder(settings: BackboneSettings) -> Path:
    return (
        user_cache_path("directqe") / "encoders" / fingerprint(settings.model_dump(include={"name", "revision"}))[:16]
    )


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
