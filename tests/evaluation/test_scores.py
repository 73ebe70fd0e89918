import json

import numpy as np
import pytest

from directqe import DirectQEError
from directqe.evaluation.compare import rank
from directqe.evaluation.files import evaluate_documents, open_labels
from directqe.evaluation.scores import Comparison
from directqe.example import Example
from directqe.formats.record import EVALUATION, Reading


def evaluate_files(*paths):
    return evaluate_documents(*(open_labels([str(path)], Reading(EVALUATION)) for path in paths))


def test_metrics_on_a_case_worked_out_from_their_definitions(write, tmp_path):
    write("gold.hter", "0\n0.5\n1\n")
    write("pred.hter", "0.25\n0.25\n1\n")
    write("gold.tags", "OK BAD OK\nOK BAD OK OK OK\nOK OK OK\n")
    write("pred.tags", "BAD\nOK OK\nOK\n")
    scores = evaluate_files(tmp_path / "gold", tmp_path / "pred")
    root = 3**0.5 / 2
    assert scores["sentence"] == pytest.approx({"pearson": root, "spearman": root, "mae": 1 / 6, "rmse": 24**-0.5})
    assert scores["words"] == pytest.approx({"mcc": 3**-0.5, "f1_ok": 0.8, "f1_bad": 2 / 3, "f1_mult": 1.6 / 3})
    assert scores["gaps"] is scores["words_and_gaps"] is None and "source" not in scores


def test_predictions_of_another_length_are_refused(write, tmp_path):
    write("gold.hter", "0\n1\n")
    write("pred.hter", "0\n")
    with pytest.raises(DirectQEError, match=r"pred\.hter: expected 2 rows"):
        evaluate_files(tmp_path / "gold", tmp_path / "pred")


def test_the_interval_of_a_mean_is_two_standard_errors_wide():
    errors = np.random.default_rng(0).random(400)
    comparison = Comparison([Example(src=[], mt=[], score=0) for _ in errors], {"hter": errors})
    margin = 1.96 * errors.std() / 20
    intervals = comparison.intervals(seed=1)["sentence"]
    assert intervals["mae"] == pytest.approx([errors.mean() - margin, errors.mean() + margin], abs=0.004)
    assert intervals["pearson"] is None


def test_pairing_finds_a_small_steady_difference_and_not_a_chance_one():
    random = np.random.default_rng(0)
    base = random.random(200)
    best, second, third = rank(
        ["base", "better", "same"], np.stack([base, base - 0.02, base + random.normal(0, 0.02, 200)], 1)
    )
    assert best["system"] == "better" and best["p_values"]["base"] < 0.01
    assert best["interval"][1] > second["interval"][0]
    assert second["p_values"][third["system"]] > 0.05


def test_auc_counts_the_pairs_in_the_right_order_and_ties_as_half():
    examples = [Example(src=[], mt=[], critical=label) for label in (False, False, True, True, None)]
    risks = np.array([0.1, 0.6, 0.6, 0.9, 0.0])
    scores = Comparison(examples, {"critical": risks > 0.7}, estimates={"critical": risks}).scores()["critical"]
    assert (scores["auc"], scores["f1_bad"]) == pytest.approx((3.5 / 4, 2 / 3))


def test_a_character_earns_half_with_the_wrong_severity(write, tmp_path):
    example = Example(src=["s"], mt=["aaaa", "bb", "c"], tags=[True, True, False], severity=[0.5, 0, None])
    decided = {"words": np.array([1, 1, 1]), "severity": np.array([1, 0.5, 0])}
    expected = pytest.approx({"f1": 10 / 13, "precision": 5 / 7, "recall": 5 / 6})
    assert Comparison([example], decided).scores()["spans"] == expected
    write("gold.tsv", "mt\tstart_id\tend_id\terror\naaaa bb c\t0 5\t4 7\tmajor minor\n")
    spans = [(0, 4, "critical"), (5, 7, "major"), (8, 9, "minor")]
    spans = [dict(zip(("start", "end", "severity"), span, strict=True)) for span in spans]
    write("pred.jsonl", json.dumps({"mt": "aaaa bb c", "tags": ["BAD"] * 3, "spans": spans}))
    assert evaluate_files(tmp_path / "gold.tsv", tmp_path / "pred.jsonl")["spans"] == expected


def test_the_main_score_is_set_against_gold_of_another_kind_if_there_is_none_of_its_own():
    examples = [Example(src=[], mt=[], da=score) for score in (0.1, 0.5, 0.6)]
    scores = Comparison(examples, {"hter": np.array([0.2, 0.3, 0.9])}).scores()
    assert (scores["sentence"]["spearman"], scores["da"]) == (1, None) and "hter" not in scores
