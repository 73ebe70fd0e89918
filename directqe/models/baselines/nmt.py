"""The NMT-based baseline, after QE Brain (Fan et al., 2018).

Its predictor has one decoder for each direction. A word is predicted from the source, the rightwards decoder's state
before the word and the leftwards decoder's state after it, so no piece of it is ever seen.
"""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from directqe.config import Scratch
from directqe.models.baselines.estimator import Estimator, reverse
from directqe.models.batches import Batch
from directqe.models.detector import Detector
from directqe.models.scratch import ScratchBackbone, Sides, new_decoder

_MISMATCH_FEATURES = 4
_TYPICAL_LOGIT = 5  # brings the mismatch features to the size of the others


class Reading(NamedTuple):
    """What the predictor makes of a batch with P pieces in its MT words."""

    pieces: Tensor  # [B, T, width], their embeddings
    source: Tensor  # [B, T, width], zero outside the source
    contexts: Tensor  # [P, 2 * width]
    logits: Tensor  # [P, vocabulary]


class NmtBackbone(ScratchBackbone):
    def __init__(self, settings: Scratch, folder: Path, manifest: dict[str, Any]) -> None:
        super().__init__(settings, folder, manifest)
        assert settings.estimator
        width = self.width
        self.leftwards_decoder = new_decoder(settings)
        self.head = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.LayerNorm(width))
        self.bias = nn.Parameter(torch.zeros(self.vocabulary.size))
        self.estimator = Estimator(3 * width + _MISMATCH_FEATURES, settings.estimator)

    def forward(self, batch: Batch) -> Tensor:
        """The estimator reads each piece's embedding and hidden states and, in the MT, its mismatch features."""
        reading = self.predict(batch)
        features = nn.functional.pad(reading.source.float(), (0, self.width + _MISMATCH_FEATURES))
        features[batch.in_words] = torch.cat([reading.contexts, mismatch(reading.logits, batch.ids[batch.in_words])], 1)
        vectors: Tensor = self.estimator(self.dropout(torch.cat([reading.pieces, features], 2)), batch.real)
        return vectors

    def predict(self, batch: Batch) -> Reading:
        sides, pieces = Sides.of(batch), self.embed(batch)
        source, (target, real) = self.encode(pieces, sides), sides.target(pieces)
        causal = nn.Transformer.generate_square_subsequent_mask(real.shape[1], real.device)
        rightwards, leftwards = (
            decoder(self.placed(each), source.vectors, causal, memory_key_padding_mask=~source.real, tgt_is_causal=True)
            for decoder, each in ((self.decoder, target), (self.leftwards_decoder, reverse(target, real)))
        )
        contexts, offsets = word_contexts(batch, rightwards, leftwards)
        vectors = self.head(torch.cat([contexts, self.positions[offsets]], 1))  # which of its word's pieces this is
        logits = nn.functional.linear(vectors, self.embeddings, self.bias).float()
        return Reading(pieces, sides.join(source.vectors, torch.zeros_like(target)), contexts, logits)


def word_contexts(batch: Batch, rightwards: Tensor, leftwards: Tensor) -> tuple[Tensor, Tensor]:
    """For each piece of an MT word, the two decoders' states next to that word, and the piece's place in it."""
    in_target, words = Sides.of(batch).in_target, batch.word_of_piece[batch.in_words]
    rows, places = batch.row_of_word[words], (in_target.cumsum(1) - 1)[batch.in_words]
    offsets = torch.arange(len(words), device=words.device) - (batch.word_pieces.cumsum(0) - batch.word_pieces)[words]
    before, after = places - offsets - 1, places - offsets + batch.word_pieces[words]
    return torch.cat([rightwards[rows, before], leftwards[rows, in_target.sum(1)[rows] - 1 - after]], 1), offsets


def mismatch(logits: Tensor, pieces: Tensor) -> Tensor:
    """[P, 4]: the logit of the MT's piece, the top logit, their difference, and whether they agree."""
    own, top = logits.gather(1, pieces[:, None]) / _TYPICAL_LOGIT, logits.max(1, keepdim=True).values / _TYPICAL_LOGIT
    return torch.cat([own, top, own - top, own == top], 1)


class Predictor(Detector):
    """The baseline while it learns to predict words. What it saves is a detector with no trained head."""

    backbone: NmtBackbone

    def __init__(self, backbone: NmtBackbone) -> None:
        super().__init__(backbone)
        for part in (self.heads, backbone.estimator):
            part.requires_grad_(False)

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        logits = self.backbone.predict(batch).logits
        loss = nn.functional.cross_entropy(logits, batch.ids[batch.in_words], reduction="sum")
        return loss[None], batch.in_words.sum()[None]
