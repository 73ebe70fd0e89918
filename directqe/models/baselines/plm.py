"""The PLM-based baseline: a pretrained encoder is the predictor, and its last layer feeds the estimator."""

from pathlib import Path
from typing import Any

from torch import Tensor

from directqe.config.settings import Pretrained
from directqe.models.baselines.estimator import Estimator
from directqe.models.batches import Batch
from directqe.models.pretrained import PretrainedBackbone


class PlmBackbone(PretrainedBackbone):
    def __init__(self, settings: Pretrained, folder: Path, manifest: dict[str, Any]) -> None:
        super().__init__(settings, folder, manifest)
        assert settings.estimator
        self.estimator = Estimator(self.output_width, settings.estimator)
        self.output_width = 2 * settings.estimator

    def forward(self, batch: Batch) -> Tensor:
        vectors: Tensor = self.estimator(super().forward(batch), batch.attention_mask)
        return vectors
