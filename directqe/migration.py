"""What format version 1 stored, brought up to the current format as it is read. The files stay as they are."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from directqe.config.pairs import score_target
from directqe.storage import MANIFEST, read_json

# Format 1 had one linear layer, and one score of whichever kind. These are the rows of each head in it.
_HEAD_ROWS = {"sentence": [0], "words": [1], "source": [2], "gaps": [3, 4]}


def upgrade_model(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["format_version"] > 1:
        return manifest
    score = _score_target(manifest)
    weights = {score if name == "sentence" else name: shares for name, shares in manifest["weights"].items()}
    meanings = {score: manifest["score_meaning"]} if score in weights else {}
    return manifest | {"weights": weights, "main_score": score if meanings else None, "meanings": meanings}


def upgrade_network(manifest: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The manifest of the generator or detector in `folder`."""
    if manifest["format_version"] > 1:
        return manifest
    manifest = manifest | {"backbone": upgrade_backbone(manifest["backbone"])}
    if "trained" not in manifest:
        return manifest
    score = _member_score(folder)
    return manifest | {"trained": [score if name == "sentence" else name for name in manifest["trained"]]}


def upgrade_backbone(settings: dict[str, Any]) -> dict[str, Any]:
    """Format 1 trained all of an encoder's weights."""
    return settings | {"adapter_rank": None} if settings["kind"] == "pretrained" else settings


def upgrade_heads(weights: dict[str, Any], wanted: Iterable[str]) -> dict[str, Any]:
    """A network's weights, with a layer of its own for each head among the `wanted` names."""
    if "heads.weight" not in weights:
        return weights
    upgraded = {name: tensor for name, tensor in weights.items() if not name.startswith("heads.")}
    for name in (name for name in wanted if name.startswith("heads.")):
        _, head, part = name.split(".")
        upgraded[name] = weights[f"heads.{part}"][_HEAD_ROWS.get(head, _HEAD_ROWS["sentence"])]
    return upgraded


def upgrade_prepared(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["format_version"] > 1:
        return manifest
    return manifest | {"main_score": "hter", "scales": {"hter": manifest["score"]}}


def _member_score(detector: Path) -> str:
    """Only the model around a detector says what its score was trained on."""
    model = detector.parent.parent / MANIFEST
    manifest = read_json(model) if model.is_file() else {}
    return _score_target(manifest) if manifest.get("format_version") == 1 else "hter"


def _score_target(model: dict[str, Any]) -> str:
    column = re.search("the training data's (.*) column, rescaled", model.get("score_meaning", ""))
    return score_target(column[1]) if column else "hter"
