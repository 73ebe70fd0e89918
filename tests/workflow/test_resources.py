import os
import re
from pathlib import Path

import pytest
import yaml

from directqe.config.loading import WORKFLOW_DIR
from directqe.workflow.resources import claim_gpus, heavy_job_threads
from tests.running import STORED_RUN, snakemake

RULES = list(WORKFLOW_DIR.glob("rules/*.smk"))
LOCAL_RULES = "all studies fetch import_encoder collect collect_variant write_report add_studies_to_report".split()  # noqa: SIM905


def test_as_many_heavy_jobs_run_at_once_as_there_are_gpus_for(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert [heavy_job_threads(8, 1, threads) for threads in (None, 3)] == [8, 3]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1,2,3")
    assert [heavy_job_threads(8, gpus, None) for gpus in (0, 1, 2, 4)] == [8, 2, 4, 8]
    assert [heavy_job_threads(8, gpus, 1) for gpus in (0, 1, 2, 4)] == [1, 2, 4, 8]


def test_parallel_jobs_take_different_gpus(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6")
    with claim_gpus(1):
        assert os.environ["CUDA_VISIBLE_DEVICES"] == "4"
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6")
        with claim_gpus(2):
            assert os.environ["CUDA_VISIBLE_DEVICES"] == "5,6"


@pytest.mark.parametrize("gpus", [0, 4])
def test_on_slurm_every_rule_asks_for_what_one_node_has(tmp_path, gpus):
    members = [{"backbone": "xlmr"}, {"backbone": "nmt-baseline"}]
    config = {"runtime": {"gpus": gpus}, "distill": {"enabled": True}, "finetune": {"members": members}}
    (tmp_path / "directqe.yaml").write_text(yaml.safe_dump(config))
    log = snakemake(tmp_path, "all", "studies", "--dry-run", "--workflow-profile", "profiles/slurm").log
    mixed = {"models": [{"name": "all", "pairs": ["en-zh"]}], "start_from": str(STORED_RUN / "results/en-de/model")}
    (tmp_path / "directqe.yaml").write_text(yaml.safe_dump(mixed | {"runtime": {"gpus": gpus}}))
    log += snakemake(tmp_path, "all", "--dry-run", "--workflow-profile", "profiles/slurm").log
    jobs = re.findall(r"^rule (\w+):\n((?: +.*\n)+)", log, re.MULTILINE)
    requests = {rule: dict(re.findall(r"(\w+)(?:=|: )(\d+)\b", text)) for rule, text in jobs}
    rules = re.findall(r"^(?:use rule \w+ as|rule) (\w+)", "".join(map(Path.read_text, RULES)), re.MULTILINE)
    assert set(rules) - requests.keys() <= {*LOCAL_RULES}
    requests = {rule: request for rule, request in requests.items() if rule not in LOCAL_RULES}
    for rule, request in requests.items():
        assert rule in ("mix", "fit") or 1 < int(request["threads"]) <= 8, rule
        assert int(request["mem_mb"]) <= 16000 and int(request["runtime"]) <= 1440, rule
        assert int(request.get("gpu", 0)) <= 1 or request["nodes"] == "1", rule
