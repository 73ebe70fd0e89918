"""Draws from the generator, for the sources of errors that use it."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from directqe.config.settings import Noise
from directqe.models.batches import Batch, Window, group
from directqe.models.generator import Generator
from directqe.models.hardware import inference_batch_subwords, mixed_precision
from directqe.models.threads import on_free_cpus


class Sampler:
    def __init__(self, generator: Generator | None, noise: Noise, seed: Sequence[int]) -> None:
        assert generator
        self.generator, self.vocabulary, self._noise = generator, generator.backbone.vocabulary, noise
        self._device, self._random = generator.bias.device, torch.Generator().manual_seed(hash(tuple(seed)))

    def batches(self, windows: list[Window]) -> Iterator[list[Window]]:
        return on_free_cpus(group(windows, inference_batch_subwords(self._device)))

    @torch.no_grad()
    def logits(self, batch: Batch) -> Tensor:
        with mixed_precision(self._device):
            return self.generator.logits(batch.to(self._device))  # [hidden subwords, C]

    @torch.no_grad()
    def log_probabilities(self, batch: Batch) -> np.ndarray:
        """Of each hidden subword. One that the generator can't predict, such as an unknown one, passes as certain."""
        with mixed_precision(self._device):
            losses, _ = self.generator.subword_losses(batch.to(self._device))
        return -losses.cpu().numpy()

    def draw(self, logits: Tensor) -> Tensor:
        """One column for each row, from its `top_k` likeliest."""
        noise = self._noise
        top, columns = (tensor.cpu() for tensor in logits.topk(min(noise.top_k, logits.shape[1])))  # [rows, k]
        possible = top > top[:, :1] - 1e3  # with few candidates, some of the top can't stand at this place
        weights = possible.float() if noise.draw == "uniform" else (top / noise.temperature).softmax(1)
        return columns.gather(1, torch.multinomial(weights, 1, generator=self._random))[:, 0]
