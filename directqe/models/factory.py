"""The backbone that a config's settings ask for."""

from pathlib import Path

from directqe.config.settings import BackboneSettings
from directqe.models.backbone import Backbone
from directqe.models.baselines.nmt import NmtBackbone
from directqe.models.baselines.plm import PlmBackbone
from directqe.models.pretrained import PretrainedBackbone
from directqe.models.scratch import ScratchBackbone
from directqe.storage import read_manifest


def open_backbone(settings: BackboneSettings, folder: Path) -> Backbone:
    """A backbone whose trained weights are still to be loaded."""
    manifest = read_manifest(folder, "backbone")
    if settings.kind == "scratch":
        return (NmtBackbone if settings.estimator else ScratchBackbone)(settings, folder, manifest)
    return (PlmBackbone if settings.estimator else PretrainedBackbone)(settings, folder, manifest)


def new_backbone(settings: BackboneSettings, folder: Path) -> Backbone:
    backbone = open_backbone(settings, folder)
    if isinstance(backbone, PretrainedBackbone) and not backbone.has_adapters:
        backbone.load_pretrained()
    return backbone
