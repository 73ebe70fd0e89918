import numpy as np
import pytest

from directqe.studies.estimators import cka, mutual_information
from directqe.studies.findings import Measured, claim, lead


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize(("told_apart", "bits"), [(8, 3), (2, 1), (1, 0)])
def test_information_is_what_the_states_tell_apart(random, told_apart, bits):
    labels = random.integers(8, size=4000)
    states = 20 * random.normal(size=(8, 10))[labels % told_apart] + random.normal(size=(4000, 10))
    found = mutual_information(states, labels, 16, seed=1).summary()
    assert found["value"] == pytest.approx(bits, abs=0.04)
    assert found["interval"][0] < found["value"] < found["interval"][1] < found["value"] + 0.04


def test_sparse_counts_do_not_pass_for_information(random):
    found = mutual_information(random.normal(size=(2000, 5)), random.integers(50, size=2000), 50, seed=1)
    assert found.values[0] == pytest.approx(0, abs=0.08)  # the counts alone show 1 bit


@pytest.mark.parametrize("shared", [0, 2, 4, 8])
def test_cka_is_the_share_of_directions_in_common_however_they_are_turned(random, shared):
    before, other = random.normal(size=(2, 8000, 8))
    turn, _ = np.linalg.qr(random.normal(size=(8, 8)))
    found = cka(before, 3 * np.hstack([before[:, :shared], other[:, shared:]]) @ turn + 7, seed=1).summary()
    assert [found["value"], *found["interval"]] == pytest.approx([shared / 8] * 3, abs=0.02)


@pytest.mark.parametrize(
    ("differences", "mostly", "verdict"),
    [
        ([5, 5], False, "holds"),
        ([5, 0], False, "can't be told"),
        ([5, -5], False, "fails"),
        ([5, 5, -5], True, "holds"),
        ([5, 0, -5], True, "can't be told"),
        ([5, 5, -5, -5], True, "fails"),
        ([np.nan], False, "can't be told"),
        ([], False, "can't be told"),
    ],
)
def test_a_verdict_follows_the_paired_intervals(random, differences, mostly, verdict):
    shared, own = 100 * random.normal(size=500), random.normal(size=500)
    leads = [lead("a - b", {"m": Measured(shared + own + each)}, {"m": Measured(shared)})[0] for each in differences]
    assert claim("", leads, mostly=mostly)["verdict"] == verdict
