"""The paper's backbone: a Transformer encoder-decoder with no causal mask, and a vocabulary of its own."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import sentencepiece
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from torch import Tensor, nn

from directqe.config import Scratch
from directqe.data.parquet import ExampleFile
from directqe.errors import DirectQEError
from directqe.models.backbone import Backbone
from directqe.models.batches import IN_MT, Batch
from directqe.models.vocabulary import describe_layout
from directqe.storage import atomic, write_manifest

_MAX_PIECES = 512
_VOCABULARY_BLOCKS = 500  # half a million pairs are plenty to choose pieces by
_SPECIAL = ["<unk>", "<s>", "</s>", "<mask>"]


class Side(NamedTuple):
    """One side of each pair, moved to the start of its row."""

    vectors: Tensor  # [B, longest, width]
    real: Tensor  # [B, longest], False for padding


class Sides(NamedTuple):
    """Where a batch's [B, T] pieces belong to the encoder, and where to the decoder."""

    in_source: Tensor
    in_target: Tensor

    @classmethod
    def of(cls, batch: Batch) -> "Sides":
        in_target = batch.flags[..., IN_MT].roll(-1, 1) | batch.flags[..., IN_MT]  # from the <s> before the MT
        return cls(batch.real & ~in_target, in_target)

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
    real = _at_start(chosen)
    return Side(vectors.new_zeros(*real.shape, vectors.shape[2]).index_put_((real,), vectors[chosen]), real)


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
        sides, pieces = Sides.of(batch), self.embed(batch)
        source, (target, real) = self.encode(pieces, sides), sides.target(pieces)
        padding = {"tgt_key_padding_mask": ~real, "memory_key_padding_mask": ~source.real}
        return sides.join(source.vectors, self.decoder(self.placed(target), source.vectors, **padding))

    def encode(self, pieces: Tensor, sides: Sides) -> Side:
        source, real = sides.source(pieces)
        return Side(self.encoder(self.placed(source), src_key_padding_mask=~real), real)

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
    angles = torch.arange(_MAX_PIECES)[:, None] * 10_000 ** -(torch.arange(0, width, 2) / width)
    return torch.cat([angles.sin(), angles.cos()], dim=1)[:, :width]  # [pieces, width]


def train_vocabulary(*, prepared: Path, size: int, out: Path, threads: int = 1) -> None:
    """One SentencePiece vocabulary for both languages. It normalises nothing, so `，` and `,` stay apart."""
    tokenizer = Tokenizer(models.Unigram(_train_pieces(prepared, size, threads), unk_id=0))
    tokenizer.add_special_tokens(_SPECIAL)
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A </s> <s> $B </s>", special_tokens=[("<s>", 1), ("</s>", 2)]
    )
    with atomic(out) as draft:
        draft.mkdir()
        (draft / "tokenizer.json").write_text(tokenizer.to_str(), "utf-8")
        layout = describe_layout(tokenizer, mask=3, unknown=0, max_pieces=_MAX_PIECES)
        write_manifest(draft, "backbone", {"layout": layout})


def _train_pieces(prepared: Path, size: int, threads: int) -> list[tuple[str, float]]:
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=_sentences(prepared),
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            normalization_rule_name="identity",
            control_symbols=["<mask>"],
            num_threads=threads,
            minloglevel=2,
        )
    except RuntimeError as error:
        raise DirectQEError(f"config key vocabulary_size: {str(error).rsplit('] ', 1)[-1]}") from error
    trained = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [(trained.id_to_piece(piece), trained.get_score(piece)) for piece in range(len(trained))]


def _sentences(prepared: Path) -> Iterator[str]:
    for path, target in ((prepared / "parallel.parquet", "ref"), (prepared / "train.parquet", "mt")):
        for example in ExampleFile(path).spread(_VOCABULARY_BLOCKS) if path.exists() else ():
            yield " ".join(example.src)
            yield " ".join(getattr(example, target))
