"""The paper's backbone: a Transformer encoder-decoder with no causal mask."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from directqe.config.settings import Scratch
from directqe.models.backbone import Backbone
from directqe.models.batches import IN_MT, Batch

MAX_SUBWORDS = 512


class Side(NamedTuple):
    """One side of each pair, moved to the start of its row."""

    vectors: Tensor  # [B, longest, width]
    attention_mask: Tensor  # [B, longest], False for padding


class Sides(NamedTuple):
    """Where a batch's [B, T] subwords belong to the encoder, and where to the decoder."""

    in_source: Tensor
    in_target: Tensor

    @classmethod
    def of(cls, batch: Batch) -> Sides:
        in_target = batch.flags[..., IN_MT].roll(-1, 1) | batch.flags[..., IN_MT]  # from the <s> before the MT
        return cls(batch.attention_mask & ~in_target, in_target)

    def source(self, vectors: Tensor) -> Side:
        return _side(vectors, self.in_source)

    def target(self, vectors: Tensor) -> Side:
        return _side(vectors, self.in_target)

    def join(self, source: Tensor, target: Tensor) -> Tensor:
        """Both sides back in the batch's places: [B, T, width]."""
        vectors = target.new_zeros(*self.in_source.shape, target.shape[2])
        for chosen, side in zip(self, (source, target), strict=True):
            vectors[chosen] = side[_at_start(chosen)].to(vectors.dtype)
        return vectors


def _side(vectors: Tensor, chosen: Tensor) -> Side:
    attention_mask = _at_start(chosen)
    return Side(
        vectors.new_zeros(*attention_mask.shape, vectors.shape[2]).index_put_((attention_mask,), vectors[chosen]),
        attention_mask,
    )


def _at_start(chosen: Tensor) -> Tensor:
    lengths = chosen.sum(1, keepdim=True)
    return torch.arange(int(lengths.max()), device=chosen.device) < lengths


class ScratchBackbone(Backbone):
    positions: Tensor

    def __init__(self, settings: Scratch, folder: Path, manifest: dict[str, Any]) -> None:
        super().__init__(settings, folder, manifest, settings.width)
        self.embeddings = nn.Parameter(torch.randn(self.vocabulary.size, self.width) / math.sqrt(self.width))
        self.register_buffer("positions", _sinusoids(self.width), persistent=False)
        self.dropout = nn.Dropout(settings.dropout)
        layer, norm = _layer(nn.TransformerEncoderLayer, settings), nn.LayerNorm(self.width)
        self.encoder = _drawn_anew(nn.TransformerEncoder(layer, settings.layers, norm, enable_nested_tensor=False))
        self.decoder = new_decoder(settings)

    def embed(self, batch: Batch) -> Tensor:
        return super().embed(batch) * math.sqrt(self.width)

    def forward(self, batch: Batch) -> Tensor:
        sides, embedded = Sides.of(batch), self.embed(batch)
        source, (target, attention_mask) = self.encode(embedded, sides), sides.target(embedded)
        padding = {"tgt_key_padding_mask": ~attention_mask, "memory_key_padding_mask": ~source.attention_mask}
        return sides.join(source.vectors, self.decoder(self.placed(target), source.vectors, **padding))

    def encode(self, embedded: Tensor, sides: Sides) -> Side:
        source, attention_mask = sides.source(embedded)
        return Side(self.encoder(self.placed(source), src_key_padding_mask=~attention_mask), attention_mask)

    def placed(self, side: Tensor) -> Tensor:
        vectors: Tensor = self.dropout(side + self.positions[: side.shape[1]])
        return vectors

    def inherit_embeddings(self, narrower: Tensor) -> None:
        """Start from the generator's embeddings, side by side as often as they fit."""
        copies = math.ceil(self.width / narrower.shape[1])
        with torch.no_grad():
            self.embeddings.copy_(narrower.repeat(1, copies)[:, : self.width])


def new_decoder(settings: Scratch) -> nn.Module:
    layer = _layer(nn.TransformerDecoderLayer, settings)
    return _drawn_anew(nn.TransformerDecoder(layer, settings.layers, nn.LayerNorm(settings.width)))


def _layer(kind: Any, settings: Scratch) -> Any:
    sizes = (settings.width, settings.heads, settings.feed_forward, settings.dropout)
    return kind(*sizes, batch_first=True, norm_first=True)


def _drawn_anew(stack: nn.Module) -> nn.Module:
    """torch copies one layer, so that all would start the same."""
    for weight in stack.parameters():
        if weight.dim() > 1:
            nn.init.xavier_uniform_(weight)
    return stack


def _sinusoids(width: int) -> Tensor:
    angles = torch.arange(MAX_SUBWORDS)[:, None] * 10_000 ** -(torch.arange(0, width, 2) / width)
    return torch.cat([angles.sin(), angles.cos()], dim=1)[:, :width]  # [subwords, width]
