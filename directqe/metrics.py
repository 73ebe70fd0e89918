"""WMT's metrics, over flat arrays: one value for each sentence, word or gap of a corpus."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from directqe.data.example import LEVELS, Example, Level, tag_count

Flat = dict[Level, np.ndarray]  # a corpus's labels or estimates, its sentences end to end
Metrics = dict[str, float | None]

THRESHOLDS = np.arange(1, 200) / 200


def flatten(examples: Sequence[Example]) -> Flat:
    """The labels of each level that any example has: 1 for BAD, and NaN where an example lacks them."""
    flat: Flat = {}
    for level in LEVELS:
        if any(example.label(level) is not None for example in examples):
            flat[level] = np.fromiter(chain.from_iterable(_values(example, level) for example in examples), float)
    return flat


def _values(example: Example, level: Level) -> list[float]:
    if (label := example.label(level)) is None:
        return [math.nan] * tag_count(example, level)
    return [label] if level == "sentence" else list(label)


def where_labelled(gold: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    is_labelled = ~np.isnan(gold)
    return gold[is_labelled], predicted[is_labelled]


def pearson(gold: np.ndarray, predicted: np.ndarray) -> float | None:
    """None where it is undefined: when either side is constant."""
    gold, predicted = where_labelled(gold, predicted)
    return float(np.corrcoef(gold, predicted)[0, 1]) if len(gold) and np.ptp(gold) and np.ptp(predicted) else None


def sentence_metrics(gold: np.ndarray, predicted: np.ndarray) -> Metrics:
    from scipy.stats import rankdata

    gold, predicted = where_labelled(gold, predicted)
    return {
        "pearson": pearson(gold, predicted),
        "spearman": pearson(rankdata(gold), rankdata(predicted)),
        "mae": float(np.abs(gold - predicted).mean()) if len(gold) else None,
        "rmse": math.sqrt(np.square(gold - predicted).mean()) if len(gold) else None,
    }


def confusions(gold: np.ndarray, predicted: np.ndarray, groups: np.ndarray | None = None, count: int = 1) -> np.ndarray:
    """[count, 4]: the true OK, false BAD, false OK and true BAD tags in each group, such as a sentence."""
    cells = 2 * gold + predicted + (0 if groups is None else 4 * groups)
    return np.bincount(cells[~np.isnan(cells)].astype(int), minlength=4 * count).reshape(count, 4)


def tag_metrics(confusion: np.ndarray) -> Metrics:
    """From the four counts of `confusions` over a whole corpus."""
    true_ok, false_bad, false_ok, true_bad = confusion.tolist()
    wrong = false_bad + false_ok
    f1_ok, f1_bad = (2 * right / max(2 * right + wrong, 1) for right in (true_ok, true_bad))
    return {"mcc": float(_mcc(confusion)), "f1_ok": f1_ok, "f1_bad": f1_bad, "f1_mult": f1_ok * f1_bad}


def _mcc(confusion: np.ndarray) -> np.ndarray:
    """Matthews correlation of [4, ...] counts; 0 when either side has one class."""
    tn, fp, fn, tp = confusion.astype(float)
    return np.asarray((tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)).clip(min=1))


def threshold_curve(gold: np.ndarray, probabilities: np.ndarray, pooled_with: np.ndarray | None = None) -> np.ndarray:
    """The MCC of calling BAD whatever reaches each of `THRESHOLDS`, perhaps pooled with other tags' confusion."""
    ok, bad = np.sort(probabilities[gold == 0]), np.sort(probabilities[gold == 1])
    true_ok, false_ok = np.searchsorted(ok, THRESHOLDS), np.searchsorted(bad, THRESHOLDS)
    counts = np.stack([true_ok, len(ok) - true_ok, false_ok, len(bad) - false_ok])  # [4, thresholds]
    return _mcc(counts if pooled_with is None else counts + pooled_with[:, None])


def best_threshold(curve: np.ndarray) -> float:
    """The threshold at the curve's peak. Among equals, the one nearest to a half."""
    return float(THRESHOLDS[np.lexsort((np.abs(THRESHOLDS - 0.5), -curve))[0]])
