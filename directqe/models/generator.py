"""The generator: a masked language model of the target, conditioned on the source."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from directqe.config import Masking
from directqe.data.example import Example
from directqe.models.backbone import Backbone
from directqe.models.batches import ALTERED, STARTS_WORD, Batch, Window, collate, encode
from directqe.models.network import Network
from directqe.models.vocabulary import Vocabulary


class Generator(Network):
    """It predicts only at masked places, and only the pieces that the target side of its corpus uses."""

    kind = "generator"
    candidates: Tensor  # [C], piece ids in order
    fits: Tensor  # [2, C], whether each was seen inside a word, and at the start of one

    def __init__(self, backbone: Backbone, candidate_count: int) -> None:
        super().__init__(backbone, candidate_count=candidate_count)
        width = backbone.width
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width))
        self.bias = nn.Parameter(torch.zeros(candidate_count))
        self.register_buffer("candidates", torch.zeros(candidate_count, dtype=torch.long))
        self.register_buffer("fits", torch.zeros(2, candidate_count, dtype=torch.bool))

    @classmethod
    def new(cls, backbone: Backbone, target_words: Iterable[str]) -> "Generator":
        vocabulary = backbone.vocabulary
        fits = np.zeros((2, vocabulary.size), bool)
        for word in map(vocabulary.word, target_words):
            fits[0, list(word.pieces[1:])] = fits[1, word.pieces[0]] = True
        seen = np.flatnonzero(fits.any(0)).tolist()
        candidates = [piece for piece in seen if piece not in vocabulary.special and vocabulary.text([piece])]
        generator = cls(backbone, len(candidates))
        generator.candidates, generator.fits = torch.tensor(candidates), torch.from_numpy(fits[:, candidates])
        if head := backbone.initial_weights("head"):
            generator.head.load_state_dict(head)
            generator.bias.data = backbone.initial_weights("bias")["all"][candidates]
        return generator

    def logits(self, batch: Batch) -> Tensor:
        """[masked pieces, C]. A piece that can't stand at that place in a word is all but ruled out."""
        masked = batch.ids == self.backbone.vocabulary.mask
        vectors = self.head(self.backbone(batch)[masked])
        logits = nn.functional.linear(vectors, self.backbone.embeddings[self.candidates].to(vectors.dtype))
        return logits.float() + self.bias - 1e4 * ~self.fits[batch.flags[masked][:, STARTS_WORD].long()]

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        masked = batch.ids == self.backbone.vocabulary.mask
        hidden = batch.labels["pieces"][masked]
        answers = torch.searchsorted(self.candidates, hidden).clamp(max=len(self.candidates) - 1)
        known = (self.candidates[answers] == hidden) & self.fits[batch.flags[masked][:, STARTS_WORD].long(), answers]
        losses = nn.functional.cross_entropy(self.logits(batch), answers, reduction="none")
        return (losses * known).sum()[None], known.sum()[None]


def encode_references(pairs: Iterable[Example], vocabulary: Vocabulary) -> list[Window]:
    """Parallel pairs, each with a copy of its reference as the MT."""
    return encode((replace(pair, mt=list(pair.ref or [])) for pair in pairs), vocabulary)


def collate_masked(windows: Sequence[Window], vocabulary: Vocabulary, masking: Masking, seed: Sequence[int]) -> Batch:
    """Hide part of each MT. What is hidden depends on the seed and the pair, never on its batch mates."""
    return collate_hidden(windows, vocabulary, [_hide(window, vocabulary, masking, seed) for window in windows])


def collate_hidden(windows: Sequence[Window], vocabulary: Vocabulary, pieces: Sequence[np.ndarray]) -> Batch:
    """`pieces` says, for each window, which pieces of its MT to hide."""
    batch, hidden = collate(windows, vocabulary), np.concatenate(pieces)
    masked = torch.zeros_like(batch.real).masked_scatter(batch.in_words, torch.from_numpy(hidden))
    batch.labels["pieces"], batch.ids = batch.ids, batch.ids.masked_fill(masked, vocabulary.mask)
    batch.flags[..., ALTERED] &= ~masked  # the flag would give the answer away
    return batch


def draw_rate(mean: float, spread: float, random: np.random.Generator) -> float:
    """From the beta distribution whose variance is the share `spread` of the most that its mean allows."""
    if not spread:
        return mean
    concentration = 1 / spread - 1
    return random.beta(mean * concentration, (1 - mean) * concentration)


def _hide(window: Window, vocabulary: Vocabulary, masking: Masking, seed: Sequence[int]) -> np.ndarray:
    """Which of the MT's pieces to hide, at a rate drawn for this sentence."""
    random = np.random.default_rng([*seed, window.example.id, window.mt_start])
    rate = draw_rate(masking.mask_rate, masking.mask_spread, random)
    lengths = np.array([len(word.pieces) for word in window.mt], int)
    # A word with an unknown piece can't be spelled again from the pieces that remain, so it goes whole.
    whole = np.array([masking.unit == "word" or vocabulary.unknown in word.pieces for word in window.mt], bool)
    by_word, by_piece = np.repeat(random.random(len(lengths)), lengths), random.random(lengths.sum())
    return np.where(np.repeat(whole, lengths), by_word, by_piece) < rate
