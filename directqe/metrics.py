"""WMT's metrics, over flat arrays: one value for each sentence, word or gap of a corpus."""

import math

import numpy as np

Metrics = dict[str, float | None]

THRESHOLDS = np.arange(1, 200) / 200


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


def auc(gold: np.ndarray, probabilities: np.ndarray) -> float | None:
    """How often a positive has a higher probability than a negative, ties counting half. None with one class."""
    negatives, positives = np.sort(probabilities[gold == 0]), probabilities[gold == 1]
    if not len(negatives) or not len(positives):
        return None
    below = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(below.mean() / 2 / len(negatives))


def span_overlaps(gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """[characters, 3]: each one's credit, and whether gold and the prediction mark it.

    The arguments have 0 for a character in no error, and else its severity: 1 for minor, 2 for major or critical.
    """
    credit = ((gold > 0) & (predicted > 0)) * np.where(gold == predicted, 1, 0.5)
    return np.stack([credit, gold > 0, predicted > 0], axis=1)


def span_metrics(overlap: np.ndarray) -> Metrics:
    """WMT23's F1 over characters, from the three sums of `span_overlaps` over a whole corpus."""
    credit, gold, predicted = overlap.tolist()
    return {
        "f1": 2 * credit / max(gold + predicted, 1),
        "precision": credit / max(predicted, 1),
        "recall": credit / max(gold, 1),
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
