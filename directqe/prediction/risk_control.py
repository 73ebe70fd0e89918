"""The loosest threshold at which few enough of the segments that pass are unacceptable, with 95% confidence.

The method is Learn-then-Test (Angelopoulos et al., 2021). Each threshold of a fixed grid has an exact binomial test.
The tests run from strict to loose, as in Wiens's fallback procedure: one that succeeds hands its level on to the next.
The levels start where enough segments pass for a test to succeed. A tenth of the rows shows where that is, and has no
part in the tests.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

CONFIDENCE = 0.95
USUAL_MAX_HTER, USUAL_RISK = 0.3, 0.1
GRID = np.arange(201) / 200
_PILOT_SHARE = 0.1
_STARTS = (1.25, 2.5, 5)  # times the fewest passed segments that a test needs
_START_LEVEL = (1 - CONFIDENCE) / len(_STARTS)
_MOST_GROWTH = 1000


@dataclass(frozen=True)
class Curve:
    """For each threshold of the grid, how many of the `rows` pass, and how many of those are unacceptable."""

    rows: int
    passed: np.ndarray
    unacceptable: np.ndarray

    @classmethod
    def of(cls, badness: np.ndarray, is_unacceptable: np.ndarray) -> Curve:
        counts = (np.searchsorted(np.sort(part), GRID, side="right") for part in (badness, badness[is_unacceptable]))
        return cls(len(badness), *counts)

    @property
    def share_passed(self) -> np.ndarray:
        return np.asarray(self.passed / max(self.rows, 1))

    @property
    def risk(self) -> np.ndarray:
        return np.asarray(self.unacceptable / np.maximum(self.passed, 1))

    def p_values(self, risk: float, growth: float = 1) -> np.ndarray:
        """Against a true risk above `risk`, were there `growth` times as many rows like these."""
        return np.asarray(bdtr(np.round(self.unacceptable * growth), np.round(self.passed * growth).astype(int), risk))


def fewest_passed(risk: float) -> int:
    """With fewer, not even a flawless record can show so low a risk."""
    return math.ceil(math.log(_START_LEVEL) / math.log1p(-risk))


def loosest_threshold(badness: np.ndarray, is_unacceptable: np.ndarray, risk: float) -> float | None:
    order = np.lexsort((is_unacceptable, badness))  # so that the order of the rows plays no part
    pilot, tested = np.split(np.random.default_rng(0).permutation(order), [round(_PILOT_SHARE * len(order))])
    curve = Curve.of(badness[tested], is_unacceptable[tested])
    expected_to_pass = Curve.of(badness[pilot], is_unacceptable[pilot]).share_passed * len(tested)
    starts = np.searchsorted(expected_to_pass, np.multiply(_STARTS, fewest_passed(risk))).clip(max=len(GRID) - 1)
    level, loosest = 0.0, None
    for place, p_value in enumerate(curve.p_values(risk)):
        level += _START_LEVEL * (starts == place).sum()
        if p_value <= level and level:
            loosest = float(GRID[place])
        else:
            level = 0
    return loosest


def rows_needed(curve: Curve, risk: float) -> int | None:
    """About how many rows like these would give a threshold. None, if no threshold has so low a risk among them."""
    for growth in np.geomspace(1.25, _MOST_GROWTH, 100):
        is_large_enough = curve.passed * growth * (1 - _PILOT_SHARE) >= _STARTS[0] * fewest_passed(risk)
        if (is_large_enough & (curve.p_values(risk, growth * (1 - _PILOT_SHARE)) <= _START_LEVEL)).any():
            return int(float(f"{growth * curve.rows:.2g}"))
    return None
