"""What the offline preset leaves behind, and what a second run would do."""

import json
import os
import shutil

import duckdb
import pandas as pd
import pytest

from directqe.config.loading import WORKFLOW_DIR
from directqe.evaluation.files import evaluate_documents, open_labels
from directqe.formats.record import EVALUATION, Reading
from tests.running import planned, snakemake

PRESET = ("--configfile", "configs/offline.yaml")
AFTER_TRAINING = {"ensemble": 1, "evaluate": 1, "write_report": 1}


def test_eval_json_has_the_scores_of_the_prediction_files(results):
    evaluation = json.loads((results / "eval.json").read_text())
    for split in ("dev", "test"):
        prefixes = (WORKFLOW_DIR / "sample/qe" / split, results / "predictions" / split)
        rescored = evaluate_documents(*(open_labels([str(prefix)], Reading(EVALUATION)) for prefix in prefixes))
        assert list(evaluation[split]) == ["sentence", "hter", "words", "gaps", "words_and_gaps"]
        for level, metrics in rescored.items():
            assert evaluation[split][level] == pytest.approx(metrics, abs=1e-3)
    low, high = evaluation["intervals"]["test"]["words"]["mcc"]
    assert low < evaluation["test"]["words"]["mcc"] < high
    assert evaluation["members"][0] != evaluation["members"][1]
    before = evaluation["before_fine_tuning"]["tiny-detector"]["test"]
    assert before["gaps"] is not None and before["words"]["mcc"] < evaluation["test"]["words"]["mcc"]
    assert "model-written and model-labelled" in evaluation["description"]


def test_results_hold_no_absolute_paths(results):
    for path in (results / "eval.json", results / "model/README.md", *results.glob("model/**/directqe.json")):
        text = path.read_text("utf-8")
        assert str(WORKFLOW_DIR) not in text and str(results.parents[3]) not in text and "results_dir" not in text


def test_pseudo_data_is_one_dataset_of_distinct_rounds(results):
    data = pd.read_parquet(results / "pseudo")
    assert {"id", "src", "ref", "mt", "tags", "gap_tags", "score", "round"} <= set(data)
    assert (data.src + data.mt.map(" ".join)).nunique() >= 0.8 * len(data)
    query = "select count(*), count(distinct round) from read_parquet(?, hive_partitioning = true)"
    assert duckdb.execute(query, [f"{results}/pseudo/*/*.parquet"]).fetchone() == (len(data), 2)


@pytest.mark.parametrize(
    ("change", "jobs"),
    [
        ("mirror=elsewhere", {}),
        ("runtime={checkpoint_minutes: 1}", {}),
        ("finetune={learning_rate: 5e-5}", {"finetune": 2} | AFTER_TRAINING),
        ("pseudo={rounds: 3}", {"generate": 2, "collect": 1, "pretrain": 1, "finetune": 2} | AFTER_TRAINING),
        ("pseudo={rounds: 1}", {"collect": 1, "pretrain": 1, "finetune": 2} | AFTER_TRAINING),
        ("pseudo={shards: 1}", {"generate": 2, "collect": 1, "pretrain": 1, "finetune": 2} | AFTER_TRAINING),
    ],
)
def test_a_change_reruns_only_what_it_shapes(offline, change, jobs):
    assert planned(offline, "all", *PRESET, "--config", change) == jobs


def test_a_second_run_does_nothing_even_from_a_fresh_checkout(offline, tmp_path):
    assert planned(offline, "results/offline/en-zh/eval.json", *PRESET) == {}
    ignored = shutil.ignore_patterns(".*", "results", "__pycache__")
    shutil.copytree(WORKFLOW_DIR, checkout := tmp_path / "checkout", ignore=ignored, copy_function=shutil.copyfile)
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    for folder in (offline, checkout):  # with Snakemake's records of the run, and without
        where = "results/offline" if folder == offline else offline / "results/offline"
        log = snakemake(folder, "--dry-run", "all", *PRESET, "--config", f"results_dir={where}", env=environment).log
        assert "Nothing to be done" in log


def test_bad_data_stops_the_run_before_training_with_one_message(write, tmp_path):
    write("train.tsv", "src\tmt\tscore\na\tb\t0.5\nc\td\tnan\n")
    write("directqe.yaml", "extends: offline\npairs: [{name: en-de, qe: {train: train.tsv}}]")
    run = snakemake(tmp_path, check=False)
    assert run.returncode and "Traceback" not in run.log
    assert "Error: train.tsv, line 3: expected a score that is a finite number, found 'nan'" in run.log
    assert [path.name for path in (tmp_path / "results/offline/en-de/logs").iterdir()] == ["prepare.log"]


def test_an_unknown_key_stops_the_run_with_one_message(tmp_path):
    run = snakemake(tmp_path, "--config", "sede=2", check=False)
    assert run.returncode and "config key sede: unknown key" in run.log and "Traceback" not in run.log


def test_a_model_that_can_not_be_downloaded_points_to_the_offline_preset(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    run = snakemake(tmp_path, "results/_encoders/xlmr", env=environment, check=False)
    assert run.returncode and "configs/offline.yaml" in run.log


def test_the_model_card_gives_the_scores_on_test_too(results):
    dev, test = (results / "model/README.md").read_text("utf-8").split("## Scores on test\n")
    pearson = json.loads((results / "eval.json").read_text())["test"]["hter"]["pearson"]
    assert "## Scores on dev" in dev and f"| hter | pearson {pearson:.3f}" in test
