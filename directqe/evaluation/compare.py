"""Rank MT systems by their predicted scores on one source, with a paired bootstrap."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from directqe.evaluation.scores import interval, p_value, resamples


class Standing(TypedDict):
    system: str
    score: float  # the mean; lower is better
    interval: list[float] | None
    best_lines: int  # on which no other system scores better
    p_values: dict[str, float]  # two-sided, against each other system


def rank(systems: Sequence[str], scores: np.ndarray, seed: int = 1) -> list[Standing]:
    """`scores` is [lines, systems]. The best system comes first."""
    means = scores.mean(0)
    samples = np.stack([scores[rows].mean(0) for rows in resamples(len(scores), seed)])

    def paired(a: int, b: int) -> float:
        return p_value(means[a] - means[b], samples[:, a] - samples[:, b]) if len(scores) > 1 else 1.0

    order = np.argsort(means, kind="stable").tolist()
    return [
        Standing(
            system=systems[a],
            score=float(means[a]),
            interval=interval(samples[:, a].tolist()),
            best_lines=int((scores[:, a] == scores.min(1)).sum()),
            p_values={systems[b]: paired(a, b) for b in order if b != a},
        )
        for a in order
    ]
