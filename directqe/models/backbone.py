"""A backbone turns (source, MT) into one vector a subword. This file has what its kinds share."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from directqe.config.settings import BackboneSettings
from directqe.errors import DirectQEError
from directqe.models.batches import FLAGS, Batch
from directqe.models.vocabulary import Vocabulary
from directqe.storage import damaged

EMBEDDINGS = "embeddings.safetensors"
INITIAL_WEIGHTS = "initial.safetensors"  # a model drops this file if its members are fully fine-tuned


class Backbone(nn.Module):
    """Its folder has what training never changes, stored once: the vocabulary, and any frozen weights."""

    embeddings: Tensor  # [vocabulary, width]
    encoder: nn.Module

    def __init__(self, settings: BackboneSettings, folder: Path, manifest: dict[str, Any], width: int) -> None:
        super().__init__()
        self.settings, self.folder, self.width = settings, folder, width
        self.output_width = width
        self.vocabulary = Vocabulary(folder, manifest["layout"])
        self.flags = nn.Parameter(torch.zeros(len(FLAGS), width))

    @property
    def has_adapters(self) -> bool:
        return self.settings.kind == "pretrained" and self.settings.adapter_rank is not None

    def embed(self, batch: Batch) -> Tensor:
        embedded = nn.functional.embedding(batch.ids, self.embeddings).to(self.flags.dtype)
        return embedded + batch.flags.to(self.flags.dtype) @ self.flags  # [B, T, width]

    def initial_weights(self, prefix: str) -> dict[str, Tensor]:
        """Pretrained weights for the "encoder" or the generator's "head", if there are any."""
        if self.settings.kind == "scratch":
            return {}
        weights = read_weights(self.folder / INITIAL_WEIGHTS)
        return {name.removeprefix(f"{prefix}."): tensor for name, tensor in weights.items() if name.startswith(prefix)}


def read_weights(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except (SafetensorError, FileNotFoundError) as error:
        raise damaged(path, error) from error


def write_weights(path: Path, weights: dict[str, Tensor]) -> None:
    try:
        save_file({name: tensor.detach().cpu().contiguous() for name, tensor in weights.items()}, path)
    except SafetensorError as error:
        raise DirectQEError(f"{path}: could not be written: {error}") from error
    path.chmod(path.parent.stat().st_mode & 0o666)  # safetensors leaves it readable by its owner alone
