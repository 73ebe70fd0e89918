"""Which of the examples that were read a detector trains on, and how often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from directqe.data.overlap import without_overlap
from directqe.errors import DirectQEError
from directqe.example import Example
from directqe.pseudo.sources.failures import with_failures


@dataclass(frozen=True)
class Sampling:
    weights: Mapping[str, float] = field(default_factory=dict)  # by dataset: how often each example is seen in a pass
    excluded: set[str] = field(default_factory=set)  # the keys of sentences that must not be seen
    failures: float = 0  # the share that is seen as a gross failure too

    def __call__(self, examples: Sequence[Example], random: np.random.Generator) -> list[Example]:
        allowed = without_overlap(examples, self.excluded)
        return with_failures(self._resample(allowed, random), self.failures, random)

    def _resample(self, examples: Sequence[Example], random: np.random.Generator) -> Sequence[Example]:
        """With a weight of 1.5, each example is seen once, and half of them twice."""
        if not self.weights:
            return examples
        if any(example.dataset is None for example in examples):
            raise DirectQEError("Data of format 1 does not name its pair, so it can't be weighted: --forcerun prepare")
        weights = np.array([self.weights.get(example.dataset or "", 1.0) for example in examples])
        counts = (weights + random.random(len(weights))).astype(int)
        return [example for example, count in zip(examples, counts, strict=True) for _ in range(count)]
