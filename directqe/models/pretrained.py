"""A Hugging Face encoder as the backbone, reading the source and the MT as one sequence."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from directqe.config.settings import Pretrained
from directqe.models.backbone import Backbone, read_weights
from directqe.models.batches import IN_MT, Batch
from directqe.models.fast.bert import Bert


class PretrainedBackbone(Backbone):
    """Its word embeddings, most of a multilingual encoder's parameters, stay frozen in half precision."""

    encoder: Bert

    def __init__(self, settings: Pretrained, folder: Path, manifest: dict[str, Any]) -> None:
        super().__init__(settings, folder, manifest, manifest["encoder"]["hidden_size"])
        with torch.device("meta"):  # random weights would take a second to draw, only to be replaced
            self.encoder = Bert(manifest["encoder"], settings.dropout)
        self.encoder.to_empty(device="cpu")
        self._mt_type = manifest["layout"]["mt_type"]
        self.register_buffer("embeddings", read_weights(folder / "embeddings.safetensors")["words"], False)

    def forward(self, batch: Batch) -> Tensor:
        embedded, types = self.embed(batch), batch.flags[..., IN_MT] * self._mt_type
        vectors = self.encoder(embedded[batch.attention_mask], types[batch.attention_mask], batch.attention_mask)
        return torch.zeros_like(embedded).index_put_((batch.attention_mask,), vectors)  # [B, T, width]
