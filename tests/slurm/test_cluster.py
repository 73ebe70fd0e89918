import json
import os
import subprocess

import pytest
import yaml

from directqe.config.loading import WORKFLOW_DIR
from tests.running import start, wait_for

pytestmark = [
    pytest.mark.slurm,
    pytest.mark.skipif("DIRECTQE_TEST_CLUSTER" not in os.environ, reason="only inside `make test-slurm`"),
]


def test_the_offline_preset_completes_on_slurm_though_a_training_job_is_cancelled(tmp_path):
    profile = yaml.safe_load((WORKFLOW_DIR / "profiles/slurm/config.yaml").read_text())
    profile |= {  # a node with two CPUs and no accounting database
        "max-threads": 1,
        "set-threads": dict.fromkeys(profile["set-threads"], 1),
        "slurm-status-command": "squeue",
        "slurm-init-seconds-before-status-checks": 2,
        "latency-wait": 5,
    }
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile/config.yaml").write_text(yaml.safe_dump(profile))
    config = {"extends": "offline", "pretrain": {"epochs": 6}, "runtime": {"gpus": 0, "checkpoint_minutes": 0}}
    (tmp_path / "directqe.yaml").write_text(yaml.safe_dump(config))
    results = tmp_path / "results/offline/en-zh"

    run = start(tmp_path, "all", "--workflow-profile", "profile")
    wait_for((results / "pretrained/.tiny-detector.checkpoint").exists, run, seconds=600)
    jobs = subprocess.check_output(["squeue", "--noheader", "--format", "%i %k"], text=True).splitlines()
    subprocess.run(["scancel", next(job.split()[0] for job in jobs if "pretrain" in job)], check=True)

    assert run.wait(timeout=900) == 0, (tmp_path / "run.log").read_text()
    assert "resuming from step" in (results / "logs/pretrain-tiny-detector.log").read_text()
    assert "pearson" in json.loads((results / "eval.json").read_text())["test"]["sentence"]
