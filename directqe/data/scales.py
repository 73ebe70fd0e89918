"""Users' sentence scores, brought to our scale: 0 is good and 1 is bad."""

import math
import re
from collections.abc import Sequence

import numpy as np

from directqe.config.pairs import ScoreScale
from directqe.data.example import Example
from directqe.errors import unexpected

_Z_SCORE = re.compile(r"(^|_)z($|_|score|mean)", re.IGNORECASE)  # the names that WMT's have, all with high for good
_TAIL = 0.005  # of a scale with no stated range, the share that is clipped at each end
_SURE = 3.0  # the t statistic from which a correlation is no accident
_HOW_TO_STATE = "State the scale, as in `score: {best: 100, worst: 0}` or, with no fixed range, `score: {best: high}`."


def with_range(scale: ScoreScale, scores: Sequence[float]) -> ScoreScale:
    """For a scale that has only a direction, the range of `scores`."""
    best = "high" if scale.best is None and scale.worst is None and _Z_SCORE.search(scale.column or "") else scale.best
    if not isinstance(best, str) or not scores:
        return scale
    low, high = np.quantile(scores, [_TAIL, 1 - _TAIL], method="nearest").tolist()
    high += low == high
    return scale.model_copy(update={"best": high, "worst": low} if best == "high" else {"best": low, "worst": high})


def rescale(examples: Sequence[Example], places: Sequence[object], scale: ScoreScale, where: object) -> int:
    """Turn each score, and count the outliers that were clipped. With no stated scale, there may be none."""
    best, worst = scale.ends
    expected, scored, outliers = f"a score from {best:g} (best) to {worst:g} (worst)", 0, []
    for example, place in zip(examples, places, strict=True):
        if (given := example.score) is not None:
            score = (given - best) / (worst - best)
            example.score, scored = abs(min(max(score, 0.0), 1.0)), scored + 1  # never -0.0
            if not 0 <= score <= 1:
                outliers.append((place, given))
    if outliers and not scale.is_stated:
        raise unexpected(outliers[0][0], expected, f"{outliers[0][1]:g}. {_HOW_TO_STATE}")
    if 2 * len(outliers) > scored:
        found = f"{len(outliers):,} of {scored:,} outside that, such as {outliers[0][1]:g}. {_HOW_TO_STATE}"
        raise unexpected(where, expected, found)
    return len(outliers)


def check_direction(examples: Sequence[Example], scale: ScoreScale, where: object) -> None:
    """Refuse scores that are better where the tags, or the post-edits, show more errors."""
    labelled = (example for example in examples if None not in (example.score, example.tags))
    both = np.array([(example.score, _error_share(example)) for example in labelled], float)
    if len(both) < 3 or not np.ptp(both, axis=0).all():
        return
    correlation = float(np.corrcoef(both.T)[0, 1])
    if correlation < 0 and -correlation * math.sqrt(len(both) - 2) >= _SURE * math.sqrt(abs(1 - correlation**2)):
        best, worst = scale.ends
        expected = f"the column {scale.column or 'score'} to run from {best:g} (best) to {worst:g} (worst)"
        found = f"the opposite, by the post-edits or tags beside it (correlation {correlation:.2f})"
        raise unexpected(where, expected, f"{found}. If so, set `score: {{best: {worst:g}, worst: {best:g}}}`.")


def _error_share(example: Example) -> float:
    return (sum(example.tags or []) + sum(example.gap_tags or [])) / max(len(example.mt), 1)
