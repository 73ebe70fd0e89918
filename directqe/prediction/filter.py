"""Choose the good part of a parallel corpus."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from directqe.formats.record import Record
from directqe.prediction.result import Prediction, badness
from directqe.prediction.segments import is_blank


@dataclass
class Units:
    """The numbers of the units that are kept or, with `kept` false, of all others."""

    is_kept: np.ndarray
    kept: bool

    def __contains__(self, unit: object) -> bool:
        return isinstance(unit, int) and bool(unit < len(self.is_kept) and self.is_kept[unit]) == self.kept


def score_units(records: Iterable[Record], predict: Callable[[Iterable[Record]], Iterable[Prediction]]) -> np.ndarray:
    """Each unit's worst `badness`. It is infinite for a unit that has an odd or a blank segment, or no segment."""
    scored, unscored = array("q"), array("q")

    def scorable() -> Iterator[Record]:
        for record in records:
            if record.fault or is_blank(record):
                unscored.append(record.unit)
            else:
                scored.append(record.unit)
                yield record

    segment_scores = np.fromiter(map(badness, predict(scorable())), float)
    scores = np.full(max(scored[-1:] + unscored[-1:], default=-1) + 1, np.inf)
    scores[scored] = 0
    np.maximum.at(scores, scored, segment_scores)
    scores[unscored] = np.inf
    return scores


def choose(scores: np.ndarray, threshold: float | None, share: float | None) -> np.ndarray:
    """Whether each unit is kept: if it scores at most `threshold`, or is in the best `share` of those with a score."""
    if threshold is not None:
        return scores <= threshold
    is_kept = np.zeros(len(scores), bool)
    is_kept[np.argsort(scores, kind="stable")[: round((share or 0) * np.isfinite(scores).sum())]] = True
    return is_kept
