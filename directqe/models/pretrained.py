"""A Hugging Face encoder as the backbone, reading the source and the MT as one sequence."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from directqe.config.settings import Pretrained
from directqe.errors import unexpected
from directqe.models.backbone import EMBEDDINGS, Backbone, read_weights
from directqe.models.batches import IN_MT, Batch
from directqe.models.fast.bert import Bert, fits_fast_path
from directqe.models.lora import add_adapters
from directqe.models.uninitialised import Uninitialised


class PretrainedBackbone(Backbone):
    """Its word embeddings, most of a multilingual encoder's parameters, stay frozen in half precision."""

    def __init__(self, settings: Pretrained, folder: Path, manifest: dict[str, Any]) -> None:
        embeddings, config = read_weights(folder / EMBEDDINGS)["words"], _cut(manifest["encoder"], settings)
        super().__init__(settings, folder, manifest, embeddings.shape[1])
        self.register_buffer("embeddings", embeddings, persistent=False)
        self.encoder, self._mt_type = new_encoder(config, settings.dropout), manifest["layout"]["mt_type"]
        self.output_width = manifest.get("output_width", self.width)
        if settings.adapter_rank:
            self.load_pretrained()
            add_adapters(self.encoder, settings.adapter_rank)

    def load_pretrained(self) -> None:
        self.encoder.load_pretrained(self.initial_weights("encoder"))  # type: ignore[operator]

    def forward(self, batch: Batch) -> Tensor:
        vectors: Tensor = self.encoder(self.embed(batch), batch.flags[..., IN_MT] * self._mt_type, batch.attention_mask)
        return vectors  # [B, T, output width]


def _cut(config: dict[str, Any], settings: Pretrained) -> dict[str, Any]:
    """The encoder's config, with only the layers that the settings keep."""
    if settings.layers is None:
        return config
    where = f"The backbone on {settings.name}"
    if not fits_fast_path(config):
        raise unexpected(where, "`layers` on an encoder of BERT's or RoBERTa's kind alone", config["model_type"])
    if settings.layers > config["num_hidden_layers"]:
        raise unexpected(where, f"`layers` of at most {config['num_hidden_layers']}", settings.layers)
    return config | {"num_hidden_layers": settings.layers}


def new_encoder(config: dict[str, Any], dropout: float) -> torch.nn.Module:
    """With weights that are still to be loaded."""
    if not fits_fast_path(config):
        from directqe.models.transformers_encoder import TransformersEncoder  # transformers takes seconds to import

        return TransformersEncoder(config, dropout)
    with Uninitialised():
        return Bert(config, dropout)
