import numpy as np
import pytest

from directqe.prediction.risk_control import GRID, Curve, fewest_passed, loosest_threshold, rows_needed

POPULATIONS = {  # the chance that a segment is unacceptable, by its score, which is uniform
    "rising": lambda scores: 0.6 * scores,
    "just too high everywhere": lambda scores: np.full_like(scores, 0.105),
    "worst at the start": lambda scores: np.where(scores < 0.15, 0.16, 0.07),
}


def draw(chance, rows, seed):
    random = np.random.default_rng(seed)
    scores = random.random(rows)
    return scores, random.random(rows) < chance(scores)


@pytest.mark.parametrize("population", POPULATIONS)
def test_the_true_risk_is_over_the_limit_in_at_most_one_sample_of_twenty(population):
    chance = POPULATIONS[population]
    thresholds = [loosest_threshold(*draw(chance, 800, seed), 0.1) for seed in range(600)]
    broken = [chance(np.linspace(0, threshold, 1000)).mean() > 0.1 for threshold in filter(None, thresholds)]
    assert sum(broken) <= 0.05 * len(thresholds)


def test_with_many_rows_the_threshold_nears_the_loosest_that_is_truly_safe():
    assert 0.30 < loosest_threshold(*draw(POPULATIONS["rising"], 30_000, 0), 0.1) <= 1 / 3


def test_the_order_of_the_rows_plays_no_part():
    scores, is_unacceptable = draw(POPULATIONS["rising"], 2000, 1)
    forwards = loosest_threshold(scores, is_unacceptable, 0.1)
    assert forwards and forwards == loosest_threshold(scores[::-1], is_unacceptable[::-1], 0.1)


def test_a_critical_segment_passes_no_threshold():
    curve = Curve.of(np.array([0.1, 0.3, 2.1]), np.array([False, True, True]))
    assert curve.passed[np.searchsorted(GRID, [0.095, 0.1, 0.3, 1])].tolist() == [0, 1, 2, 2]
    assert curve.risk[-1] == 0.5


def test_as_many_rows_as_were_asked_for_are_enough():
    def flawless(rows):
        return np.linspace(0, 1, rows), np.zeros(rows, bool)

    needed = rows_needed(Curve.of(*flawless(20)), 0.1)
    assert fewest_passed(0.1) == 39 and loosest_threshold(*flawless(20), 0.1) is None
    assert needed < 70 and loosest_threshold(*flawless(needed), 0.1) == 1
    assert rows_needed(Curve.of(np.zeros(50), np.arange(50) < 10), 0.1) is None
