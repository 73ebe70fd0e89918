"""A trained generator or detector on disk: its trainable weights and a description, beside a backbone folder."""

from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from pydantic import TypeAdapter
from torch import Tensor, nn

from directqe.config.settings import BackboneSettings
from directqe.models import hardware
from directqe.models.backbone import Backbone, read_weights, write_weights
from directqe.models.batches import Batch
from directqe.models.factory import open_backbone
from directqe.models.fast.bert import Bert
from directqe.models.fast.int8 import Ranges, quantize
from directqe.models.fast.packed_linear import speed_up
from directqe.storage import CURVES, WEIGHTS, atomic, read_manifest, write_json, write_manifest


class Network(nn.Module):
    """A backbone with a head."""

    kind: ClassVar[str]
    allows_bf16 = True  # false keeps prediction in fp32

    def __init__(self, backbone: Backbone, **description: Any) -> None:
        super().__init__()
        self.backbone, self._description = backbone, description

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """For each part of the objective, the sum of its losses and how many labels that sum covers."""
        raise NotImplementedError

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return self.losses(batch)  # distributed training hooks into `forward` alone

    def for_prediction(self, device: torch.device, ranges: Ranges | None = None) -> Self:
        """Make it as fast as the device allows, in int8 given `ranges`. It can't be trained or saved afterwards."""
        if self.allows_bf16 and isinstance(encoder := self.backbone.encoder, Bert):
            if ranges and hardware.has_fast_int8(device):
                quantize(encoder, ranges)
            else:
                speed_up(encoder, device)
        return self.eval().to(device)

    def parameter_count(self) -> int:
        return sum(weight.numel() for weight in {*self.parameters(), self.backbone.embeddings})

    def save(self, out: Path, curves: list[dict[str, Any]]) -> None:
        with atomic(out) as draft:
            draft.mkdir()
            write_weights(draft / WEIGHTS, self.state_dict())
            write_json(draft / CURVES, {"curves": curves})
            write_manifest(draft, self.kind, {"backbone": self.backbone.settings.model_dump()} | self._description)

    @classmethod
    def load(cls, folder: Path, backbone_folder: Path) -> Self:
        description = read_manifest(folder, cls.kind)
        del description["kind"], description["format_version"]
        settings: BackboneSettings = TypeAdapter(BackboneSettings).validate_python(description.pop("backbone"))
        network = cls(open_backbone(settings, backbone_folder), **description)
        network.load_state_dict(read_weights(folder / WEIGHTS))
        return network.eval()
