"""A rule's one param: all but its inputs that shapes its result."""

from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from directqe.config.settings import BackboneSettings

# Raise a stage's version when a change to the code should rerun it. That discards its checkpoints too.
VERSIONS = {
    "fetch": 1,
    "prepare": 3,
    "mix": 1,
    "import_encoder": 4,
    "train_vocabulary": 1,
    "train_generator": 2,
    "fit": 2,
    "generate": 6,
    "collect": 2,
    "teach": 1,
    "pretrain": 2,
    "train_predictor": 2,
    "finetune": 4,
    "ensemble": 6,
    "distill": 5,
    "evaluate": 4,
    "study": 1,
    "report": 3,
}

Settings = dict[str, Any]


def settings(stage: str, **values: Any) -> Settings:
    """The stage is called with `values`, except `identity`, which stands for arguments that hold paths or URLs."""
    plain: Settings = to_jsonable_python({"stage": stage, "version": VERSIONS[stage], **values})
    return plain


def portable_backbone(backbone: BackboneSettings) -> Settings:
    """As models and eval.json record it: an encoder's folder by its last part alone."""
    if backbone.kind == "scratch":
        return backbone.model_dump()
    folder = Path(backbone.name).expanduser()
    is_folder = folder.is_absolute() or folder.is_dir()
    return backbone.model_dump() | ({"name": folder.absolute().name} if is_folder else {})
