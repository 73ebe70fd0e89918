"""Predictions against gold labels, in the shape that eval.json and `directqe evaluate` share."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from directqe.data.example import Example, Level, bad_share, tag_count
from directqe.metrics import Flat, Metrics, confusions, flatten, sentence_metrics, tag_metrics

Scores = dict[str, Metrics | None]

_TAG_SCORES: dict[str, tuple[Level, ...]] = {
    "words": ("words",),
    "gaps": ("gaps",),
    "words_and_gaps": ("words", "gaps"),
    "source": ("source",),
}
RESAMPLES = 1000
_BAD_SHARES = (0, 0.125, 0.25, 0.375, 0.5, 0.75, 1)


class Comparison:
    """Holds each sentence's part in every metric, so that any sample of sentences is quick to score."""

    def __init__(self, examples: Sequence[Example], predicted: Flat) -> None:
        self._examples, self._gold, self._predicted = examples, flatten(examples), predicted
        levels = (self._gold.keys() & predicted.keys()) - {"sentence"}
        self._confusions = {level: self._confusion(level) for level in levels}

    def _confusion(self, level: Level) -> np.ndarray:
        count = len(self._examples)
        sentence = np.repeat(np.arange(count), [tag_count(example, level) for example in self._examples])
        return confusions(self._gold[level], self._predicted[level], sentence, count)

    def scores(self, rows: np.ndarray | slice = slice(None)) -> Scores:
        """A level with no gold labels is left out, and one with no predictions is None."""
        scores: Scores = {}
        if "sentence" in self._gold:
            predicted = self._predicted.get("sentence")
            scores["sentence"] = (
                None if predicted is None else sentence_metrics(self._gold["sentence"][rows], predicted[rows])
            )
        for name, levels in _TAG_SCORES.items():
            if all(level in self._confusions for level in levels):
                scores[name] = tag_metrics(np.sum([self._confusions[level][rows].sum(0) for level in levels], axis=0))
            elif all(level in self._gold for level in levels):
                scores[name] = None
        return scores

    def intervals(self, seed: int) -> dict[str, dict[str, list[float] | None]]:
        """95% percentile intervals, from resampling whole sentences."""
        samples: list[Any] = [self.scores(rows) for rows in resamples(len(self._examples), seed)]
        return {
            level: {name: interval([sample[level][name] for sample in samples]) for name in metrics}
            for level, metrics in self.scores().items()
            if metrics
        }

    def by_bad_share(self) -> list[dict[str, Any]]:
        """Scores within bands of the gold share of BAD words."""
        if "words" not in self._gold:
            return []
        return [
            {"from": low, "to": high, "sentences": len(rows), **self.scores(rows)}
            for low, high, rows in bad_share_bands(self._examples)
        ]


def bad_share_bands(examples: Sequence[Example]) -> list[tuple[float, float, np.ndarray]]:
    """The bounds and rows of each band that has any. A band holds its upper bound, and the first, 0."""
    band = np.searchsorted(_BAD_SHARES[1:], [bad_share(example) for example in examples])
    band[[example.tags is None for example in examples]] = -1
    return [(*bounds, np.flatnonzero(band == i)) for i, bounds in enumerate(pairwise(_BAD_SHARES)) if i in band]


def resamples(count: int, seed: int) -> Iterator[np.ndarray]:
    """The rows of each bootstrap sample. One seed gives the same rows to every system, so their samples pair up."""
    random = np.random.default_rng(seed)
    return (random.integers(count, size=count) for _ in range(RESAMPLES))


def interval(samples: Sequence[float | None]) -> list[float] | None:
    defined = [sample for sample in samples if sample is not None]
    return np.percentile(defined, [2.5, 97.5]).tolist() if defined else None


def p_value(difference: float, samples: np.ndarray) -> float:
    """Two-sided: how often resampling moves a difference at least as far as it lies from none."""
    return float(((np.abs(samples - difference) >= abs(difference)).sum() + 1) / (len(samples) + 1))


def trivial_predictors(examples: Sequence[Example], mean_score: float | None) -> dict[str, Flat]:
    """What needs no model: one score for every sentence, and one tag for every word."""
    gold = flatten(examples)
    all_ok: Flat = {level: np.zeros(len(labels), bool) for level, labels in gold.items() if level != "sentence"}
    predictors = {
        "all_ok": all_ok,
        "words_bad_gaps_ok": {level: tags if level == "gaps" else ~tags for level, tags in all_ok.items()},
    }
    if mean_score is not None:
        predictors["mean_dev_score"] = {"sentence": np.full(len(examples), mean_score)}
    return predictors
