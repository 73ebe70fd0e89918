"""Which of the examples that were read a detector trains on, and how often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path

import numpy as np

from directqe.config.settings import Augmentation
from directqe.data.overlap import without_overlap
from directqe.data.parquet import ExampleFile, from_table
from directqe.errors import DirectQEError
from directqe.example import Example
from directqe.pseudo.sources.failures import with_failures
from directqe.pseudo.styles import without_final_stops
from directqe.training.paragraphs import with_paragraphs

_REPLAYED_BLOCKS = 200  # the most that one draw reads
_REPLAYED_ORIGINS = ("meaning", "fragments", "failures")  # those that say whether a translation is critical


@dataclass(frozen=True)
class Sampling:
    weights: Mapping[str, float] = field(default_factory=dict)  # by dataset: how often each example is seen in a pass
    excluded: set[str] = field(default_factory=set)  # the keys of sentences that must not be seen
    augmentation: Augmentation = field(default_factory=Augmentation)
    pseudo: Sequence[Path] = ()  # the shards to replay

    def __call__(self, examples: Sequence[Example], random: np.random.Generator) -> list[Example]:
        added, real = self.augmentation, self._resample(examples, random)
        real += [example for example in real if example.critical] * (added.critical_repeats - 1)
        if added.critical_from_da:
            real = [_critical_from_da(example, *added.critical_from_da) for example in real]
        if added.unstopped:
            real = [without_final_stops(example) if random.random() < added.unstopped else example for example in real]
        replayed = round(added.replay * len(real))
        real = with_failures(real, added.failures, random)
        if added.paragraphs:
            real = with_paragraphs(real, added.paragraphs, random)
        return real + self._replayed(replayed, random)

    def _replayed(self, count: int, random: np.random.Generator) -> list[Example]:
        """Whole runs of the rows of one pair, so that twins stay together."""
        if not count or not self.pseudo:
            return []
        blocks = [(file, number) for file in map(ExampleFile, self.pseudo) for number in range(file.blocks)]
        chosen = (blocks[place] for place in random.permutation(len(blocks))[:_REPLAYED_BLOCKS])
        rows = (example for file, number in chosen for example in from_table(file.table(number)))
        usable = self._resample([example for example in rows if example.origin in _REPLAYED_ORIGINS], random)
        runs = [list(run) for _, run in groupby(usable, attrgetter("id"))]
        return list(islice(chain.from_iterable(runs[place] for place in random.permutation(len(runs))), count))

    def _resample(self, examples: Sequence[Example], random: np.random.Generator) -> list[Example]:
        """With a weight of 1.5, each example is seen once, and half of them twice."""
        examples = without_overlap(examples, self.excluded)
        if not self.weights:
            return examples
        if any(example.dataset is None for example in examples):
            raise DirectQEError("Data of format 1 does not name its pair, so it can't be weighted: --forcerun prepare")
        weights = np.array([self.weights.get(example.dataset or "", 1.0) for example in examples])
        counts = (weights + random.random(len(weights))).astype(int)
        return [example for example, count in zip(examples, counts, strict=True) for _ in range(count)]


def _critical_from_da(example: Example, harmless: float, critical: float) -> Example:
    """Assessors keep the worse part of their scale for a meaning that is lost. Between the limits, it may be either."""
    if example.critical is not None or example.da is None or harmless < example.da < critical:
        return example
    return replace(example, critical=example.da >= critical)
