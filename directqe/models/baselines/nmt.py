"""The NMT-based baseline, after QE Brain (Fan et al., 2018).

Its predictor has one decoder for each direction. A word is predicted from the source, the rightwards decoder's state
before the word and the leftwards decoder's state after it, so no subword of it is ever seen.
"""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from directqe.config.settings import Scratch
from directqe.models.baselines.estimator import Estimator, reverse
from directqe.models.batches import Batch
from directqe.models.scratch import ScratchBackbone, Sides, new_decoder

_MISMATCH_FEATURES = 4
_TYPICAL_LOGIT = 5  # brings the mismatch features to the size of the others


class Reading(NamedTuple):
    """What the predictor makes of a batch with P subwords in its MT words."""

    embedded: Tensor  # [B, T, width]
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
        self.output_width = 2 * settings.estimator

    def forward(self, batch: Batch) -> Tensor:
        """The estimator reads each subword's embedding and hidden states and, in the MT, its mismatch features."""
        reading = self.predict(batch)
        features = nn.functional.pad(reading.source.float(), (0, self.width + _MISMATCH_FEATURES))
        features[batch.in_words] = torch.cat([reading.contexts, mismatch(reading.logits, batch.ids[batch.in_words])], 1)
        vectors: Tensor = self.estimator(self.dropout(torch.cat([reading.embedded, features], 2)), batch.attention_mask)
        return vectors

    def predict(self, batch: Batch) -> Reading:
        sides, embedded = Sides.of(batch), self.embed(batch)
        source, (target, attention_mask) = self.encode(embedded, sides), sides.target(embedded)
        causal = nn.Transformer.generate_square_subsequent_mask(attention_mask.shape[1], attention_mask.device)
        rightwards, leftwards = (
            decoder(
                self.placed(inputs),
                source.vectors,
                causal,
                memory_key_padding_mask=~source.attention_mask,
                tgt_is_causal=True,
            )
            for decoder, inputs in ((self.decoder, target), (self.leftwards_decoder, reverse(target, attention_mask)))
        )
        contexts, offsets = word_contexts(batch, rightwards, leftwards)
        vectors = self.head(torch.cat([contexts, self.positions[offsets]], 1))  # its place in its word
        logits = nn.functional.linear(vectors, self.embeddings, self.bias).float()
        return Reading(embedded, sides.join(source.vectors, torch.zeros_like(target)), contexts, logits)


def word_contexts(batch: Batch, rightwards: Tensor, leftwards: Tensor) -> tuple[Tensor, Tensor]:
    """For each subword of an MT word, the two decoders' states next to that word, and the subword's place in it."""
    in_target, words = Sides.of(batch).in_target, batch.word_of_subword[batch.in_words]
    rows, places = batch.row_of_word[words], (in_target.cumsum(1) - 1)[batch.in_words]
    offsets = (
        torch.arange(len(words), device=words.device) - (batch.word_subwords.cumsum(0) - batch.word_subwords)[words]
    )
    before, after = places - offsets - 1, places - offsets + batch.word_subwords[words]
    return torch.cat([rightwards[rows, before], leftwards[rows, in_target.sum(1)[rows] - 1 - after]], 1), offsets


def mismatch(logits: Tensor, ids: Tensor) -> Tensor:
    """[P, 4]: the logit of the MT's subword, the top logit, their difference, and whether they agree."""
    actual = logits.gather(1, ids[:, None]) / _TYPICAL_LOGIT
    top = logits.max(1, keepdim=True).values / _TYPICAL_LOGIT
    return torch.cat([actual, top, actual - top, actual == top], 1)
