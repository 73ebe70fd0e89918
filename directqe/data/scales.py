"""Users' sentence scores, brought to our scale: 0 is good and 1 is bad."""

import math
import re
from collections.abc import Sequence

import numpy as np

from directqe.config.pairs import ScoreScale
from directqe.errors import unexpected
from directqe.example import Example

_Z_SCORE = re.compile(r"(^|_)z($|_|score|mean)", re.IGNORECASE)  # the names that WMT's have, all with high for good
_TAIL = 0.005  # of a scale with no stated range, the share that is clipped at each end
_SURE = 3.0  # the t statistic from which a correlation is no accident


def _how_to_state(role: str) -> str:
    fixed, free = f"`{role}: {{best: 100, worst: 0}}`", f"`{role}: {{best: high}}`"
    return f"State the scale, as in {fixed} or, with no fixed range, {free}."


def with_range(scale: ScoreScale, role: str, scores: Sequence[float], where: object) -> ScoreScale:
    """For a scale that has only a direction, the range of `scores`. High is good in assessments and z-scores."""
    best = "high" if not scale.is_stated and (role == "da" or _Z_SCORE.search(scale.column or "")) else scale.best
    if role == "mqm" and best is None and not scale.is_stated:  # they are published both ways
        raise unexpected(where, "a direction for MQM scores", f"none. {_how_to_state(role)}")
    if not isinstance(best, str):
        return scale
    low, high = np.quantile(scores, [_TAIL, 1 - _TAIL], method="nearest").tolist()
    high += low == high
    return scale.model_copy(update={"best": high, "worst": low} if best == "high" else {"best": low, "worst": high})


def rescale(examples: Sequence[Example], role: str, places: Sequence[object], scale: ScoreScale, where: object) -> int:
    """Turn each score of a role, and count the outliers that were clipped. With no stated scale, there may be none."""
    best, worst = scale.ends
    expected, scored, outliers = f"a score from {best:g} (best) to {worst:g} (worst)", 0, []
    for example, place in zip(examples, places, strict=True):
        if (given := getattr(example, role)) is not None:
            score, scored = (given - best) / (worst - best), scored + 1
            setattr(example, role, abs(min(max(score, 0.0), 1.0)))  # never -0.0
            if not 0 <= score <= 1:
                outliers.append((place, given))
    if outliers and not scale.is_stated:
        raise unexpected(outliers[0][0], expected, f"{outliers[0][1]:g}. {_how_to_state(role)}")
    if 2 * len(outliers) > scored:
        found = f"{len(outliers):,} of {scored:,} outside that, such as {outliers[0][1]:g}. {_how_to_state(role)}"
        raise unexpected(where, expected, found)
    return len(outliers)


def check_direction(examples: Sequence[Example], role: str, scale: ScoreScale, where: object) -> None:
    """Refuse scores that are better where the tags, or the post-edits, show more errors."""
    labelled = (example for example in examples if None not in (getattr(example, role), example.tags))
    both = np.array([(getattr(example, role), _error_share(example)) for example in labelled], float)
    if len(both) < 3 or not np.ptp(both, axis=0).all():
        return
    correlation = float(np.corrcoef(both.T)[0, 1])
    if correlation < 0 and -correlation * math.sqrt(len(both) - 2) >= _SURE * math.sqrt(abs(1 - correlation**2)):
        best, worst = scale.ends
        expected = f"the column {scale.column or role} to run from {best:g} (best) to {worst:g} (worst)"
        found = f"the opposite, by the post-edits or tags beside it (correlation {correlation:.2f})"
        raise unexpected(where, expected, f"{found}. If so, set `{role}: {{best: {worst:g}, worst: {best:g}}}`.")


def _error_share(example: Example) -> float:
    return (sum(example.tags or []) + sum(example.gap_tags or [])) / max(len(example.mt), 1)
