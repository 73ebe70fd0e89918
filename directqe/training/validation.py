"""A detector's quality on dev, which chooses the checkpoint to keep."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

import numpy as np

from directqe.example import Example
from directqe.metrics import auc, pearson, threshold_curve
from directqe.models.detector import Detector
from directqe.targets import SCORES, TARGETS, flatten

MOST_EXAMPLES = 2000  # more would cost time, and seldom change the choice
_SIDE_MEASURES = ("gaps_mcc", "source_mcc")  # too noisy to choose by, unless there is nothing else


def spread_sample(dev: Sequence[Example]) -> list[Example]:
    rows = np.linspace(0, len(dev), min(len(dev), MOST_EXAMPLES), endpoint=False)
    return [dev[int(row)] for row in rows]


def validate(detector: Detector, dev: Sequence[Example]) -> dict[str, float]:
    """Each measure is a mean over the datasets, as pooling would reward telling them apart. Quality is their mean."""
    by_dataset, measured = defaultdict(list), defaultdict(list)
    for example in dev:
        by_dataset[example.dataset].append(example)
    for examples in by_dataset.values():
        gold, estimates = flatten(examples), detector.detect(examples)
        if not all(np.isfinite(values).all() for values in estimates.values()):
            return {"quality": math.nan}
        for name in (name for name in estimates if name in gold):
            measure, value = _measure(name, gold[name], estimates[name])
            measured[measure].append(value)
    scores = {measure: mean(values) for measure, values in measured.items()}
    main = [value for measure, value in scores.items() if measure not in _SIDE_MEASURES] or list(scores.values())
    return scores | {"quality": mean(main or [0.0])}


def _measure(name: str, gold: np.ndarray, estimates: np.ndarray) -> tuple[str, float]:
    target = TARGETS[name]
    if name in SCORES or len(target.classes) > 2:
        return "pearson" if name == "hter" else f"{name}_pearson", pearson(gold, estimates) or 0.0
    if target.level == "sentence":
        area = auc(gold, estimates)
        return f"{name}_auc", 0.5 if area is None else area
    return f"{name}_mcc", float(threshold_curve(gold, estimates).max())
