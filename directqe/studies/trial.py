"""The systems that a study compares, and their scores on one split."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch

from directqe.data.prepared import Prepared
from directqe.evaluation.scores import Comparison, resamples
from directqe.models.detector import Detector
from directqe.prediction.ensemble import Ensemble
from directqe.studies.findings import Measured, Measures
from directqe.targets import Flat, flatten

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


class Trial:
    """It measures on test, or on dev if test has no labels. Weights and thresholds always come from dev."""

    def __init__(self, systems: Mapping[str, System], prepared: Path, seed: int, device: torch.device) -> None:
        self.systems, self.seed, self.device = systems, seed, device
        self._splits = {split: Prepared(prepared).examples(split) for split in ("dev", "test")}
        self.split = "test" if flatten(self._splits["test"]) else "dev"
        self.examples = self._splits[self.split]
        self._main_score = Prepared(prepared).manifest()["main_score"]
        self._estimates, self._comparison = cache(self._detect), cache(self._compare)

    def scores(self, system: System, rows: np.ndarray | None = None) -> Measures:
        """Over `rows`, or all, and over their bootstrap samples."""
        rows = np.arange(len(self.examples)) if rows is None else rows
        samples = (rows[sample] for sample in resamples(len(rows), self.seed))
        return _measures(self._comparison(system, self.split), [rows, *samples])

    def dev_quality(self, system: System) -> float:
        """What to choose a system by."""
        measures = _measures(self._comparison(system, "dev"), [slice(None)])
        return float(np.nansum([measured.values for measured in measures.values()]))

    def _compare(self, system: System, split: str) -> Comparison:
        members = [self._estimates(member) for member in system.members]
        ensemble = Ensemble.fit([estimates["dev"] for estimates in members], flatten(self._splits["dev"]))
        decided = ensemble.decide(ensemble.combine([estimates[split] for estimates in members]))
        measured = {name: values for name, values in decided.items() if name in (self._main_score, "words")}
        return Comparison(self._splits[split], measured, self._main_score)

    def _detect(self, member: Stored) -> dict[str, Flat]:
        detector = member.load().for_prediction(self.device)
        return {split: detector.detect(self._splits[split]) for split in {"dev", self.split}}


def _measures(comparison: Comparison, samples: Iterable[np.ndarray | slice]) -> Measures:
    scores = [comparison.scores(rows) for rows in samples]
    return {
        name: Measured(np.array([(sample[level] or {})[metric] for sample in scores], float))
        for name, (level, metric) in _MEASURES.items()
        if scores[0].get(level)
    }
