"""How detectors are combined: weights and thresholds, chosen on dev alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from directqe.metrics import THRESHOLDS, best_threshold, confusions, threshold_curve, where_labelled
from directqe.targets import TARGETS, Flat, Target


@dataclass
class Ensemble:
    weights: dict[str, list[float]]  # for each trained target, one a member, adding up to 1
    thresholds: dict[str, float]  # by the names in each target's `cuts`

    @classmethod
    def fit(
        cls, members: Sequence[Flat], gold: Flat, inherited: Mapping[str, float] | None = None, pooled: bool = False
    ) -> Ensemble:
        """Where dev has no labels, the members count equally, and a threshold is inherited or halfway to its class.

        `pooled` chooses the gaps' threshold for the MCC of words and gaps together, and not for their own.
        """
        names = [name for name in members[0] if all(name in member for member in members)]
        weights = {name: _weights([member[name] for member in members], gold.get(name)) for name in names}
        halfway = {cut: value for name in names for cut, value in _halfway(TARGETS[name]).items()}
        ensemble = cls(weights, {cut: (inherited or {}).get(cut, value) for cut, value in halfway.items()})
        combined = ensemble.combine(members)
        for cut, curve in threshold_curves(combined, gold, pooled).items():
            is_allowed = _floods_no_gaps(gold[cut], combined[cut]) if cut == "gaps" and not pooled else True
            ensemble.thresholds[cut] = best_threshold(np.where(is_allowed, curve, -np.inf))
        return ensemble

    def combine(self, members: Sequence[Flat]) -> Flat:
        return {
            name: np.average([member[name] for member in members], axis=0, weights=weights)
            for name, weights in self.weights.items()
        }

    def decide(self, estimates: Flat) -> Flat:
        """Scores as they are, and classes in place of probabilities."""
        return {name: TARGETS[name].decode(values, self.thresholds) for name, values in estimates.items()}


def threshold_curves(estimates: Flat, gold: Flat, pooled: bool = False) -> dict[str, np.ndarray]:
    """MCC by threshold, for each class that dev has. That of gaps may be `pooled` with the words', as WMT's was."""
    curves: dict[str, np.ndarray] = {}
    for name in (name for name in TARGETS if name in estimates and name in gold):
        words = None
        if pooled and name == "gaps" and "words" in curves:
            words = confusions(gold["words"], estimates["words"] >= best_threshold(curves["words"]))[0]
        labels, values = where_labelled(gold[name].astype(float), estimates[name])
        for cut, least in TARGETS[name].cuts.items():
            if len(set(reached := labels >= least)) == 2 or words is not None:
                curves[cut] = threshold_curve(reached, values, pooled_with=words)
    return curves


def _floods_no_gaps(gold: np.ndarray, estimates: np.ndarray) -> np.ndarray:
    """For each threshold, whether it calls at most as many gaps BAD as are.

    BAD gaps are so rare that their MCC can peak where half of all gaps are called BAD.
    """
    labels, values = where_labelled(gold.astype(float), estimates)
    called_bad = len(values) - np.searchsorted(np.sort(values), THRESHOLDS)
    return np.asarray(called_bad <= labels.sum())


def _halfway(target: Target) -> dict[str, float]:
    return {cut: value - 0.5 / len(target.cuts) for cut, value in target.cuts.items()}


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
