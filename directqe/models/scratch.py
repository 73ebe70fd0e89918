"""The paper's backbone: a Transformer encoder-decoder with no causal mask, and a vocabulary of its own."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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


class ScratchBackbone(Backbone):
    positions: Tensor

    def __init__(self, settings: Scratch, folder: Path, manifest: dict[str, Any]) -> None:
        super().__init__(settings, folder, manifest, settings.width)
        self.embeddings = nn.Parameter(torch.randn(self.vocabulary.size, self.width) / math.sqrt(self.width))
        self.register_buffer("positions", _sinusoids(self.width), persistent=False)
        self.dropout = nn.Dropout(settings.dropout)
        sizes = (self.width, settings.heads, settings.feed_forward, settings.dropout)
        self.encoder = nn.TransformerEncoder(
            nn.TransformerEncoderLayer(*sizes, batch_first=True, norm_first=True),
            settings.layers,
            nn.LayerNorm(self.width),
            enable_nested_tensor=False,
        )
        self.decoder = nn.TransformerDecoder(
            nn.TransformerDecoderLayer(*sizes, batch_first=True, norm_first=True),
            settings.layers,
            nn.LayerNorm(self.width),
        )
        for weight in (*self.encoder.parameters(), *self.decoder.parameters()):
            if weight.dim() > 1:  # torch copies one layer, so that all would start the same
                nn.init.xavier_uniform_(weight)

    def forward(self, batch: Batch) -> Tensor:
        pieces = self.embed(batch) * math.sqrt(self.width)
        in_target = batch.flags[..., IN_MT].roll(-1, 1) | batch.flags[..., IN_MT]  # from the <s> before the MT
        in_source = batch.real & ~in_target
        source, real_source = self._side(pieces, in_source)
        target, real_target = self._side(pieces, in_target)
        source = self.encoder(source, src_key_padding_mask=~real_source)
        target = self.decoder(target, source, tgt_key_padding_mask=~real_target, memory_key_padding_mask=~real_source)
        vectors: Tensor = target.new_zeros(pieces.shape)  # [B, T, width]
        vectors[in_source], vectors[in_target] = source[real_source].to(target.dtype), target[real_target]
        return vectors

    def _side(self, pieces: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        """One side of each pair, moved to the start of its row, and where it is not padding."""
        lengths = chosen.sum(1, keepdim=True)
        real = torch.arange(int(lengths.max()), device=pieces.device) < lengths
        side = pieces.new_zeros(*real.shape, self.width)
        side[real] = pieces[chosen]
        return self.dropout(side + self.positions[: real.shape[1]]), real

    def inherit_embeddings(self, narrower: Tensor) -> None:
        """Start from the generator's embeddings, side by side as often as they fit."""
        copies = math.ceil(self.width / narrower.shape[1])
        with torch.no_grad():
            self.embeddings.copy_(narrower.repeat(1, copies)[:, : self.width])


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
