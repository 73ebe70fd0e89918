"""How detectors are combined: weights and OK/BAD thresholds, chosen on dev alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from directqe.data.example import TAG_LEVELS, Level
from directqe.metrics import Flat, best_threshold, confusions, threshold_curve, where_labelled


@dataclass
class Ensemble:
    weights: dict[Level, list[float]]  # for each trained level, one a member, adding up to 1
    thresholds: dict[Level, float]

    @classmethod
    def fit(cls, members: Sequence[Flat], gold: Flat) -> "Ensemble":
        """Where dev has no labels for a level, the members count equally and the threshold is a half."""
        levels = [level for level in members[0] if all(level in member for member in members)]
        weights = {level: _weights([member[level] for member in members], gold.get(level)) for level in levels}
        ensemble = cls(weights, {level: 0.5 for level in levels if level in TAG_LEVELS})
        for level, curve in threshold_curves(ensemble.combine(members), gold).items():
            ensemble.thresholds[level] = best_threshold(curve)
        return ensemble

    def combine(self, members: Sequence[Flat]) -> Flat:
        return {
            level: np.average([member[level] for member in members], axis=0, weights=weights)
            for level, weights in self.weights.items()
        }

    def decide(self, estimates: Flat) -> Flat:
        """Scores as they are, and tags in place of probabilities."""
        return estimates | {level: estimates[level] >= threshold for level, threshold in self.thresholds.items()}


def threshold_curves(estimates: Flat, gold: Flat) -> Flat:
    """MCC by threshold. For gaps it is pooled with the words', as WMT scores them.

    BAD gaps are so rare that their own MCC can peak where half of all gaps are called BAD.
    """
    curves: Flat = {}
    for level in (level for level in TAG_LEVELS if level in estimates and level in gold):
        words = None
        if level == "gaps" and "words" in curves:
            tags = estimates["words"] >= best_threshold(curves["words"])
            words = confusions(gold["words"], tags)[0]
        curves[level] = threshold_curve(gold[level], estimates[level], pooled_with=words)
    return curves


def _weights(members: list[np.ndarray], gold: np.ndarray | None) -> list[float]:
    """Halfway between equal weights and the non-negative least-squares fit, which a small dev set misleads."""
    from scipy.optimize import nnls

    equal = np.full(len(members), 1 / len(members))
    fitted = equal
    if gold is not None and len(gold):
        labels, estimates = where_labelled(gold.astype(float), np.stack(members, axis=1))
        fitted = nnls(estimates, labels)[0] if len(labels) else equal
    weights: list[float] = ((equal + fitted / fitted.sum()) / 2 if fitted.any() else equal).tolist()
    return weights
