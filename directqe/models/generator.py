"""The generator: a masked language model of the target, conditioned on the source."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from directqe.config.settings import Masking
from directqe.errors import unexpected
from directqe.example import Example
from directqe.models.backbone import Backbone
from directqe.models.batches import ALTERED, STARTS_WORD, Batch, Window, collate, encode, group
from directqe.models.hardware import inference_batch_subwords, mixed_precision
from directqe.models.network import Network
from directqe.models.vocabulary import NO_MASK, Vocabulary

_MASKING_FOR_CALIBRATION = Masking(unit="word", mask_rate=0.35, mask_spread=0.1)


class Generator(Network):
    """It predicts only at masked places, and only the subwords that the target side of its corpus uses."""

    kind = "generator"
    least_int8_agreement = 0.98  # its probabilities are only drawn from
    candidates: Tensor  # [C], subword ids in order
    fits: Tensor  # [2, C], whether each was seen inside a word, and at the start of one

    def __init__(self, backbone: Backbone, candidate_count: int) -> None:
        super().__init__(backbone)
        width = backbone.width
        self.head = nn.Sequential(nn.Linear(backbone.output_width, width), nn.GELU(), nn.LayerNorm(width))
        self.bias = nn.Parameter(torch.zeros(candidate_count))
        self.register_buffer("candidates", torch.zeros(candidate_count, dtype=torch.long))
        self.register_buffer("fits", torch.zeros(2, candidate_count, dtype=torch.bool))

    def description(self) -> dict[str, object]:
        return {"candidate_count": len(self.candidates)}

    @classmethod
    def new(cls, backbone: Backbone, target_words: Iterable[str]) -> Generator:
        vocabulary = backbone.vocabulary
        if vocabulary.mask == NO_MASK:
            raise unexpected("generator.backbone", "an encoder whose tokenizer has a mask token", "one without")
        fits = np.zeros((2, vocabulary.size), bool)
        for word in map(vocabulary.word, target_words):
            fits[0, list(word.subwords[1:])] = fits[1, word.subwords[0]] = True
        seen = np.flatnonzero(fits.any(0)).tolist()
        candidates = [subword for subword in seen if subword not in vocabulary.special and vocabulary.text([subword])]
        generator = cls(backbone, len(candidates))
        generator.candidates, generator.fits = torch.tensor(candidates), torch.from_numpy(fits[:, candidates])
        if head := backbone.initial_weights("head"):
            generator.head.load_state_dict(head)
            generator.bias.data = backbone.initial_weights("bias")["all"][candidates]
        return generator

    def logits(self, batch: Batch) -> Tensor:
        """[masked subwords, C]. A subword that can't stand at that place in a word is all but ruled out."""
        masked = batch.ids == self.backbone.vocabulary.mask
        vectors = self.head(self.backbone(batch)[masked])
        logits = nn.functional.linear(vectors, self.backbone.embeddings[self.candidates].to(vectors.dtype))
        biases = self.bias - 1e4 * ~self.fits  # [2, C]
        return biases[batch.flags[masked][:, STARTS_WORD].long()].add_(logits)

    def subword_losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The cross-entropy of each masked subword, and whether the generator could have predicted it at all."""
        masked = batch.ids == self.backbone.vocabulary.mask
        hidden = batch.labels["subwords"][masked]
        answers = torch.searchsorted(self.candidates, hidden).clamp(max=len(self.candidates) - 1)
        known = (self.candidates[answers] == hidden) & self.fits[batch.flags[masked][:, STARTS_WORD].long(), answers]
        return nn.functional.cross_entropy(self.logits(batch), answers, reduction="none") * known, known

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        losses, known = self.subword_losses(batch)
        return losses.sum()[None], known.sum()[None]

    @torch.no_grad()
    def main_outputs(self, examples: Sequence[Example]) -> dict[str, np.ndarray]:
        """The likeliest subword's probability at each hidden place of the references."""
        device, vocabulary, peaks = self.eval().bias.device, self.backbone.vocabulary, []
        for windows in group(encode_references(examples, vocabulary), inference_batch_subwords(device)):
            with mixed_precision(device):
                logits = self.logits(collate_masked(windows, vocabulary, _MASKING_FOR_CALIBRATION, [0]).to(device))
            peaks.append(logits.softmax(1).amax(1).cpu())
        return {"subwords": torch.cat(peaks).numpy()}


def encode_references(pairs: Iterable[Example], vocabulary: Vocabulary) -> list[Window]:
    """Parallel pairs, each with a copy of its reference as the MT."""
    return encode((replace(pair, mt=list(pair.ref or [])) for pair in pairs), vocabulary)


def collate_masked(windows: Sequence[Window], vocabulary: Vocabulary, masking: Masking, seed: Sequence[int]) -> Batch:
    """Hide part of each MT. What is hidden depends on the seed and the pair, never on its batch mates."""
    return collate_hidden(windows, vocabulary, [_hide(window, vocabulary, masking, seed) for window in windows])


def collate_hidden(windows: Sequence[Window], vocabulary: Vocabulary, subwords: Sequence[np.ndarray]) -> Batch:
    """`subwords` says, for each window, which subwords of its MT to hide."""
    batch, hidden = collate(windows, vocabulary), np.concatenate(subwords)
    masked = torch.zeros_like(batch.attention_mask).masked_scatter(batch.in_words, torch.from_numpy(hidden))
    batch.labels["subwords"], batch.ids = batch.ids, batch.ids.masked_fill(masked, vocabulary.mask)
    batch.flags[..., ALTERED] &= ~masked  # the flag would give the answer away
    return batch


def draw_rate(mean: float, spread: float, random: np.random.Generator) -> float:
    """From the beta distribution whose variance is the share `spread` of the most that its mean allows."""
    if not spread:
        return mean
    concentration = 1 / spread - 1
    return random.beta(mean * concentration, (1 - mean) * concentration)


def _hide(window: Window, vocabulary: Vocabulary, masking: Masking, seed: Sequence[int]) -> np.ndarray:
    """Which of the MT's subwords to hide, at a rate drawn for this sentence."""
    random = np.random.default_rng([*seed, window.example.id, window.mt_start])
    rate = draw_rate(masking.mask_rate, masking.mask_spread, random)
    lengths = np.array([len(word.subwords) for word in window.mt], int)
    # A word with an unknown subword can't be spelled again from the subwords that remain, so it goes whole.
    whole = np.array([masking.unit == "word" or vocabulary.unknown in word.subwords for word in window.mt], bool)
    by_word, by_subword = np.repeat(random.random(len(lengths)), lengths), random.random(lengths.sum())
    return np.where(np.repeat(whole, lengths), by_word, by_subword) < rate
