"""The systems that a study compares, and their scores on one split."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch

from directqe.data.example import Example
from directqe.data.prepare import read_split
from directqe.evaluation.scores import RESAMPLES, Comparison
from directqe.metrics import Flat, flatten
from directqe.models.detector import Detector
from directqe.prediction.ensemble import Ensemble
from directqe.studies.findings import Measured, Measures

_MEASURES = {"Pearson": ("sentence", "pearson"), "words MCC": ("words", "mcc")}


@dataclass(frozen=True)
class Stored:
    """A detector's folder, and its backbone's."""

    folder: Path
    backbone: Path

    def load(self) -> Detector:
        return Detector.load(self.folder, self.backbone)


@dataclass(frozen=True)
class System:
    members: tuple[Stored, ...]
    start: Stored | None = None  # the first member before fine-tuning

    @property
    def single(self) -> "System":
        return System(self.members[:1], self.start)


class Trial:
    """It measures on test, or on dev if test has no labels. Weights and thresholds always come from dev."""

    def __init__(self, systems: Mapping[str, System], prepared: Path, seed: int, device: torch.device) -> None:
        self.systems, self.seed, self.device = systems, seed, device
        self._splits = {split: read_split(prepared, split) for split in ("dev", "test")}
        self.split = "test" if flatten(self._splits["test"]) else "dev"
        self._detect = cache(self._estimates)

    @cached_property
    def examples(self) -> list[Example]:
        return self._splits[self.split]

    def scores(self, system: System, rows: np.ndarray | None = None, split: str | None = None) -> Measures:
        """Over `rows`, or all. The same rows are resampled alike for every system."""
        split = split or self.split
        comparison, random = self._comparison(system, split), np.random.default_rng(self.seed)
        rows = np.arange(len(self._splits[split])) if rows is None else rows
        samples = [comparison.scores(each) for each in (rows, *random.choice(rows, (RESAMPLES, len(rows))))]
        return {
            name: Measured(np.array([(each[level] or {})[metric] for each in samples], float))
            for name, (level, metric) in _MEASURES.items()
            if samples[0].get(level)
        }

    def _comparison(self, system: System, split: str) -> Comparison:
        ensemble = Ensemble.fit([self._detect(each, "dev") for each in system.members], flatten(self._splits["dev"]))
        decided = ensemble.decide(ensemble.combine([self._detect(each, split) for each in system.members]))
        measured: Flat = {level: each for level, each in decided.items() if level in ("sentence", "words")}
        return Comparison(self._splits[split], measured)

    def _estimates(self, member: Stored, split: str) -> Flat:
        return member.load().for_prediction(self.device).detect(self._splits[split])
