"""A trained model, made small enough to ship in the package: `python -m directqe.assembly.shipping MODEL`."""

import shutil
from pathlib import Path

import typer

from directqe.errors import unexpected
from directqe.models.backbone import read_weights, write_weights
from directqe.prediction.locate import SHIPPED, find_model, stored_members
from directqe.prediction.seen import SEEN
from directqe.storage import CURVES, MANIFEST, WEIGHTS, atomic, read_json, write_json


def ship(model: Path, shelf: Path = SHIPPED) -> None:
    """Keep its adapters, in half precision, and name the commit of each encoder in place of its weights."""
    folder, manifest = find_model(model)
    with atomic(shelf / manifest["name"]) as draft:
        for number, member in enumerate(stored_members(folder)):
            if not getattr(member.settings, "adapter_rank", None):
                raise unexpected(member.folder, "a member with adapters", "one that was trained whole")
            copy = shutil.copytree(member.folder, draft / f"members/{number}", ignore=shutil.ignore_patterns(CURVES))
            weights = read_weights(member.folder / WEIGHTS)
            write_weights(copy / WEIGHTS, {name: tensor.half() for name, tensor in weights.items()})
            pinned = member.settings.model_dump() | {
                "revision": read_json(member.backbone_folder / MANIFEST)["revision"]
            }
            write_json(copy / MANIFEST, read_json(copy / MANIFEST) | {"backbone": pinned})
        write_json(draft / MANIFEST, manifest | {"member_backbones": [None] * len(manifest["member_backbones"])})
        shutil.copy(folder / SEEN, draft)
        card = (folder / "README.md").read_text("utf-8").replace("this/folder", manifest["name"])
        (draft / "README.md").write_text(card, "utf-8")


if __name__ == "__main__":
    typer.run(ship)
