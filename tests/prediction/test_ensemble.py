import numpy as np
import pytest

from directqe.assembly.risk import can_choose_threshold, risk_threshold
from directqe.example import Example
from directqe.prediction.ensemble import Ensemble


def test_the_better_member_weighs_more_and_the_threshold_parts_the_classes():
    random = np.random.default_rng(0)
    gold = {"hter": random.random(500), "words": random.random(500) < 0.3}
    good = {"hter": gold["hter"], "words": 0.1 + 0.2 * gold["words"], "source": random.random(9)}
    poor = good | {"hter": random.random(500)}
    ensemble = Ensemble.fit([poor, good], gold)
    assert ensemble.weights["hter"] == pytest.approx([0.25, 0.75])
    assert (ensemble.decide(ensemble.combine([poor, good]))["words"] == gold["words"]).all()
    assert (ensemble.weights["source"], ensemble.thresholds["source"]) == ([0.5, 0.5], 0.5)


def test_a_gap_head_that_knows_nothing_does_not_flood_the_gaps():
    random = np.random.default_rng(0)
    gold = {"words": random.random(2000) < 0.3, "gaps": random.random(2000) < 0.02}
    estimates = {"words": 0.2 + 0.6 * gold["words"], "gaps": random.random(2000) / 4}
    assert Ensemble.fit([estimates], gold).decide(estimates)["gaps"].mean() < 0.02


def test_gaps_are_found_up_to_as_many_as_are_bad_unless_their_threshold_is_pooled():
    random = np.random.default_rng(0)
    gold = {"words": random.random(5000) < 0.3, "gaps": random.random(5000) < 0.04}
    estimates = {"words": 0.2 + 0.6 * gold["words"], "gaps": 0.2 + random.normal(gold["gaps"]) / 20}
    found, pooled = (Ensemble.fit([estimates], gold, pooled=flag).decide(estimates)["gaps"] for flag in (False, True))
    assert pooled.sum() < gold["gaps"].sum() / 5 < found.sum() <= gold["gaps"].sum()
    assert np.corrcoef(found, gold["gaps"])[0, 1] > 0.12


def test_each_severity_gets_a_threshold_from_dev_or_else_inherits_one():
    gold, estimates = {"severity": np.array([0, 0, np.nan, 0.5, 0.5])}, {"severity": np.array([0, 0.1, 0.9, 0.2, 0.3])}
    ensemble = Ensemble.fit([estimates], gold)
    assert ensemble.decide(estimates)["severity"].tolist() == [0, 0, 1, 0.5, 0.5]
    inherited = Ensemble.fit([estimates], gold, {"severity_major": 0.6, "severity_critical": 0.95})
    assert inherited.thresholds == {"severity_major": 0.2, "severity_critical": 0.95}


def test_the_risk_threshold_passes_right_translations_and_only_real_labels_replace_an_inherited_one():
    real, pseudo = ([Example(src=["a"], mt=["b"], critical=True, origin=origin)] for origin in (None, "meaning"))
    right_risks = np.linspace(0, 0.8, 101)
    assert (right_risks < risk_threshold(0.5, right_risks)).mean() == pytest.approx(0.95, abs=0.01)
    assert risk_threshold(0.5, right_risks / 2) == 0.5
    assert can_choose_threshold(real) and not can_choose_threshold(pseudo)
