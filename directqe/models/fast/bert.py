"""The BERT architecture, which XLM-R, LaBSE and MiniLM share, run on rows laid end to end so that none is padded.

Weights are named as transformers names them, and so load as they are.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn

FIRST_POSITIONS = {"bert": 0, "roberta": 2, "xlm-roberta": 2, "camembert": 2}  # by transformers' model type
_BLOCK = 64  # a CPU multiplies matrices up to a fifth faster when their height is a multiple of this


class Rows(NamedTuple):
    """Where the rows lie among the subwords."""

    runs: list[tuple[int, int]]  # for each run of neighbouring rows of one length: how many rows, and that length
    starts: Tensor  # [B + 1], the last being the end


def fits_fast_path(config: dict[str, Any]) -> bool:
    """Whether `Bert` computes what transformers' model of this config does."""
    first_position = FIRST_POSITIONS.get(config["model_type"])
    return (
        first_position is not None
        and config["hidden_act"] == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and first_position in (0, (config["pad_token_id"] or 0) + 1)
    )


class Bert(nn.Module):
    def __init__(self, config: dict[str, Any], dropout: float) -> None:
        super().__init__()
        width, self._first_position = config["hidden_size"], FIRST_POSITIONS[config["model_type"]]
        self.embeddings = nn.ModuleDict(
            {
                "position_embeddings": nn.Embedding(config["max_position_embeddings"], width),
                "token_type_embeddings": nn.Embedding(config["type_vocab_size"], width),
                "LayerNorm": nn.LayerNorm(width, config["layer_norm_eps"]),
                "dropout": nn.Dropout(dropout),
            }
        )
        layers = nn.ModuleList(Layer(config, dropout) for _ in range(config["num_hidden_layers"]))
        self.encoder = nn.ModuleDict({"layer": layers})

    @property
    def layers(self) -> Any:
        return self.encoder["layer"]

    def load_pretrained(self, weights: dict[str, Tensor]) -> None:
        """`weights` may have more layers than it keeps."""
        self.load_state_dict({name: weights[name] for name in self.state_dict()}, assign=True)

    def forward(self, embedded: Tensor, types: Tensor, attention_mask: Tensor) -> Tensor:
        """[B, T, width] from `embedded` [B, T, width]; `types` and `attention_mask` are [B, T]."""
        vectors = self._encode(embedded[attention_mask], types[attention_mask], attention_mask)
        return torch.zeros_like(embedded).index_put_((attention_mask,), vectors)

    def _encode(self, embedded: Tensor, types: Tensor, attention_mask: Tensor) -> Tensor:
        """`embedded` [N, width] and `types` [N] are those at the N places where `attention_mask` [B, T] is true."""
        position_embeddings, type_embeddings, norm, dropout = self.embeddings.values()
        positions = attention_mask.nonzero()[:, 1] + self._first_position
        vectors: Tensor = dropout(norm(embedded + position_embeddings(positions) + type_embeddings(types)))
        lengths = attention_mask.sum(1)
        runs = [(len(list(run)), length) for length, run in groupby(lengths.tolist())]
        if vectors.is_cpu and (filler := -len(vectors) % _BLOCK):
            vectors, runs = nn.functional.pad(vectors, (0, 0, 0, filler)), [*runs, (filler, 1)]
        if self.training and torch.is_autocast_enabled("cpu"):
            vectors = vectors.bfloat16()  # between the layers too, which saves converting at each
        rows = Rows(runs, nn.functional.pad(lengths.cumsum(0), (1, 0)).int())
        for layer in self.layers:
            vectors = layer(vectors, rows)
        return vectors[: len(embedded)].to(embedded.dtype)  # [N, width]


class Layer(nn.Module):
    def __init__(self, config: dict[str, Any], dropout: float) -> None:
        super().__init__()
        width, inner, self.heads = config["hidden_size"], config["intermediate_size"], config["num_attention_heads"]
        projections = nn.ModuleDict({name: nn.Linear(width, width) for name in ("query", "key", "value")})
        self.attention = nn.ModuleDict({"self": projections, "output": Residual(width, config, dropout)})
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(width, inner)})
        self.output = Residual(inner, config, dropout)

    def forward(self, vectors: Tensor, rows: Rows) -> Tensor:
        mixed = attend([project(vectors) for project in self.attention["self"].children()], rows, self.heads)
        vectors = self.attention["output"](mixed, vectors)
        outputs: Tensor = self.output(nn.functional.gelu(self.intermediate["dense"](vectors)), vectors)
        return outputs


class Residual(nn.Module):
    def __init__(self, inputs: int, config: dict[str, Any], dropout: float) -> None:
        super().__init__()
        self.dense: nn.Module = nn.Linear(inputs, config["hidden_size"])
        self.dropout = nn.Dropout(dropout)
        self.LayerNorm = nn.LayerNorm(config["hidden_size"], config["layer_norm_eps"])

    def forward(self, inputs: Tensor, residual: Tensor) -> Tensor:
        outputs: Tensor = self.LayerNorm(residual + self.dropout(self.dense(inputs)))
        return outputs


def attend(projections: Sequence[Tensor], rows: Rows, heads: int) -> Tensor:
    """Self-attention within each row. With no padding to mask, a row's batch mates can't change its result."""
    if _fits_flash_attention(projections[0], heads):
        return _flash_attention(projections, rows, heads)
    sizes, mixed = [count * length for count, length in rows.runs], []
    for shape, *run in zip(rows.runs, *(projection.split(sizes) for projection in projections), strict=True):
        query, key, value = (part.view(*shape, heads, -1).transpose(1, 2) for part in run)  # [rows, heads, length, d]
        outputs = value if shape[1] == 1 else _attention(query, key, value)  # the filler has rows of one subword
        mixed.append(outputs.transpose(1, 2).flatten(2).flatten(0, 1))
    return torch.cat(mixed)  # [N, width]


def _attention(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """By the fastest way for the device and the precision."""
    if query.is_cpu and query.requires_grad:  # in bf16, oneDNN would compile six kernels for each of hundreds of shapes
        with torch.autocast("cpu", enabled=False):
            in_fp32 = (part.to(torch.float32, memory_format=torch.contiguous_format) for part in (query, key, value))
            return _plain_attention(*in_fp32).to(query.dtype)
    if query.is_cpu and query.dtype == torch.bfloat16:
        return _plain_attention(query, key, value)
    return nn.functional.scaled_dot_product_attention(query, key, value)


def _fits_flash_attention(query: Tensor, heads: int) -> bool:
    head_width = query.shape[1] // heads
    return query.is_cuda and query.dtype == torch.bfloat16 and head_width % 8 == 0 and head_width <= 128


def _flash_attention(projections: Sequence[Tensor], rows: Rows, heads: int) -> Tensor:
    """One kernel for rows of all lengths."""
    from torch.nn.attention.varlen import varlen_attn  # it is slow to import, and only a GPU needs it

    query, key, value = (projection.unflatten(1, (heads, -1)) for projection in projections)  # [N, heads, d]
    longest = max(length for _, length in rows.runs)
    return cast(Tensor, varlen_attn(query, key, value, rows.starts, rows.starts, longest, longest)).flatten(1)


def _plain_attention(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """At these lengths, a CPU runs the fused kernel faster only in fp32 and with no backward pass."""
    return (query @ key.mT).mul_(query.shape[-1] ** -0.5).softmax(-1) @ value
