"""A trained generator or detector on disk: its trainable weights and a description, beside a backbone folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, cast

import numpy as np
import torch
from torch import Tensor, nn

from directqe.config.settings import parse_backbone
from directqe.example import Example
from directqe.migration import upgrade_heads, upgrade_network
from directqe.models import hardware
from directqe.models.backbone import Backbone, read_weights, write_weights
from directqe.models.batches import Batch
from directqe.models.factory import open_backbone
from directqe.models.fast.bert import Bert
from directqe.models.fast.int8 import use_int8
from directqe.models.fast.packed_linear import PackedLinear
from directqe.models.fast.quantization import Quantizer, Ranges, quantize
from directqe.models.lora import is_adapter, merge_adapters, swap_layers
from directqe.storage import CURVES, WEIGHTS, atomic, read_manifest, write_json, write_manifest


class Network(nn.Module):
    """A backbone with a head."""

    kind: ClassVar[str]
    least_int8_agreement: ClassVar[float]  # Pearson of its main outputs with those in floats
    allows_bf16 = True  # false keeps prediction in fp32

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone

    def description(self) -> dict[str, object]:
        """The constructor's arguments after the backbone."""
        raise NotImplementedError

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """For each part of the objective, the sum of its losses and how many labels that sum covers."""
        raise NotImplementedError

    def main_outputs(self, examples: Sequence[Example]) -> dict[str, np.ndarray]:
        """Those that a lower precision must keep."""
        raise NotImplementedError

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        return self.losses(batch)  # distributed training hooks into `forward` alone

    def for_prediction(
        self, device: torch.device, ranges: Ranges | None = None, quantize: Quantizer = quantize
    ) -> Self:
        """Make it as fast as the device allows, in int8 given `ranges`. It can't be trained or saved afterwards."""
        encoder = self.to(device).backbone.encoder
        is_rounded = self.allows_bf16 and isinstance(encoder, Bert)
        if is_rounded and ranges and hardware.has_fast_int8(device):
            use_int8(cast(Bert, encoder), quantize(cast(Bert, encoder), ranges))
        else:
            merge_adapters(encoder)
            if is_rounded and hardware.has_native_bf16(device):
                swap_layers(encoder, nn.Linear, lambda linear: PackedLinear(linear.weight, linear.bias))
        return self.eval()

    def parameter_count(self) -> int:
        """Of the network that predicts, whose adapters are merged."""
        weights = {weight for name, weight in self.named_parameters() if not is_adapter(name)}
        return sum(weight.numel() for weight in weights | {self.backbone.embeddings})

    def trained_weights(self) -> dict[str, Tensor]:
        """All that the backbone's folder does not hold."""
        return {name: tensor for name, tensor in self.state_dict().items() if not self._is_frozen(name)}

    def load_trained_weights(self, weights: dict[str, Tensor]) -> None:
        frozen = {name: tensor for name, tensor in self.state_dict().items() if self._is_frozen(name)}
        self.load_state_dict(frozen | weights)

    def _is_frozen(self, name: str) -> bool:
        return self.backbone.has_adapters and name.startswith("backbone.encoder.") and not is_adapter(name)

    def save(self, out: Path, curves: list[dict[str, Any]]) -> None:
        with atomic(out) as draft:
            draft.mkdir()
            write_weights(draft / WEIGHTS, self.trained_weights())
            write_json(draft / CURVES, {"curves": curves})
            write_manifest(draft, self.kind, {"backbone": self.backbone.settings.model_dump()} | self.description())

    @classmethod
    def load(cls, folder: Path, backbone_folder: Path) -> Self:
        description = upgrade_network(read_manifest(folder, cls.kind), folder)
        del description["kind"], description["format_version"]
        settings = parse_backbone(description.pop("backbone"))
        network = cls(open_backbone(settings, backbone_folder), **description)
        network.load_trained_weights(upgrade_heads(read_weights(folder / WEIGHTS), network.state_dict()))
        return network.eval()
