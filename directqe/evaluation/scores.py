"""Predictions against gold labels, in the shape that eval.json and `directqe evaluate` share."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from directqe.example import Example, bad_share
from directqe.metrics import Metrics, auc, confusions, sentence_metrics, span_metrics, span_overlaps, tag_metrics
from directqe.targets import SCORES, TARGETS, Flat, flatten

Scores = dict[str, Metrics | None]
Rows = np.ndarray | slice

_BINARY = [name for name, target in TARGETS.items() if len(target.classes) == 2]
_POOLED = {"words_and_gaps": ("words", "gaps")}  # as WMT19 and WMT20 scored them
RESAMPLES = 1000
_BAD_SHARES = (0, 0.125, 0.25, 0.375, 0.5, 0.75, 1)


class Comparison:
    """Holds each sentence's part in every metric, so that any sample of sentences is quick to score."""

    def __init__(
        self, examples: Sequence[Example], decided: Flat, main_score: str | None = "hter", estimates: Flat | None = None
    ) -> None:
        """`decided` has scores and classes. `estimates` has the probabilities behind them, which AUC needs."""
        self._examples, self._gold, self._decided = examples, flatten(examples), decided
        self._main_score, self._estimates = main_score, estimates or decided
        both = self._gold.keys() & decided.keys()
        self._confusions = {
            name: confusions(self._gold[name], decided[name], self._sentence_of(name), len(examples))
            for name in both.intersection(_BINARY)
        }
        self._overlaps = self._span_overlaps() if "severity" in self._gold and "words" in both else None

    def _sentence_of(self, name: str) -> np.ndarray:
        """The number of each label's sentence."""
        return np.repeat(np.arange(len(self._examples)), list(map(TARGETS[name].count, self._examples)))

    def _span_overlaps(self) -> np.ndarray:
        """[sentences, 3], over the characters of whole words. With no severity head, every error is major."""
        gold = np.nan_to_num(self._gold["words"]) * (1 + (self._gold["severity"] > 0))
        predicted = self._decided["words"] * (1 + (self._decided.get("severity", 1) > 0))
        characters = [len(word) * (example.severity is not None) for example in self._examples for word in example.mt]
        sums = np.zeros((len(self._examples), 3))
        np.add.at(sums, self._sentence_of("words"), span_overlaps(gold, predicted) * np.array(characters)[:, None])
        return sums

    def scores(self, rows: Rows = slice(None)) -> Scores:
        """What has no gold labels is left out, and what has no predictions is None."""
        scores = self._sentence_scores(rows)
        for name, parts in ({name: (name,) for name in _BINARY} | _POOLED).items():
            if all(part in self._gold for part in parts):
                scores[name] = self._class_metrics(parts, rows)
        if "severity" in self._gold:
            scores["spans"] = None if self._overlaps is None else span_metrics(self._overlaps[rows].sum(0))
        return scores

    def _sentence_scores(self, rows: Rows) -> Scores:
        """`sentence` is the main score, against gold scores of its own kind if there are any, and else of another."""

        @cache
        def against(gold: str, name: str | None) -> Metrics | None:
            if name not in self._decided:
                return None
            return sentence_metrics(self._gold[gold][rows], self._decided[name][rows])

        if not (labelled := [name for name in SCORES if name in self._gold]):
            return {}
        main_gold = self._main_score if self._main_score in labelled else labelled[0]
        return {"sentence": against(main_gold, self._main_score)} | {name: against(name, name) for name in labelled}

    def _class_metrics(self, names: Sequence[str], rows: Rows) -> Metrics | None:
        if not all(name in self._confusions for name in names):
            return None
        metrics = tag_metrics(np.sum([self._confusions[name][rows].sum(0) for name in names], axis=0))
        if TARGETS[names[0]].level == "sentence":
            metrics["auc"] = auc(self._gold[names[0]][rows], self._estimates[names[0]][rows])
        return metrics

    def intervals(self, seed: int) -> dict[str, dict[str, list[float] | None]]:
        """95% percentile intervals, from resampling whole sentences."""
        samples: list[Any] = [self.scores(rows) for rows in resamples(len(self._examples), seed)]
        return {
            name: {metric: interval([sample[name][metric] for sample in samples]) for metric in metrics}
            for name, metrics in self.scores().items()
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


def trivial_predictors(examples: Sequence[Example], dev: Sequence[Example]) -> dict[str, Flat]:
    """What needs no model: one score for every sentence, and one tag for every word."""
    gold, dev_gold = flatten(examples), flatten(dev)
    all_ok = {name: np.zeros(len(labels), bool) for name, labels in gold.items() if name in _BINARY}
    return {
        "all_ok": all_ok,
        "words_bad_gaps_ok": {name: tags if name == "gaps" else ~tags for name, tags in all_ok.items()},
        "mean_dev_score": {
            name: np.full(len(examples), np.nanmean(dev_gold[name])) for name in SCORES if name in dev_gold
        },
    }
