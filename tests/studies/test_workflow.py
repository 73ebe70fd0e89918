"""Every study at toy size, through Snakemake."""

import json
from types import SimpleNamespace

import pytest
import yaml

from directqe.workflow.plan import Plan
from directqe.workflow.studies import STUDIES
from tests import toy
from tests.running import planned, snakemake


def configure(folder, **changes):
    toy.write_data(folder, parallel=400, train=300)
    config = toy.settings(folder)
    nmt = config["backbones"]["toy"] | {"estimator": 16}
    plm = {"name": str(folder / "encoder"), "learning_rate": 2e-3, "estimator": 16}
    config["backbones"] |= {"nmt-baseline": nmt, "plm-baseline": plm}
    config["finetune"]["members"] *= 2
    config |= {"pseudo": {"kind": "masking", "shards": 1}, "studies": {"noise_rates": [0.05, 0.15, 0.8]}}
    (folder / "directqe.yaml").write_text(yaml.safe_dump(config | changes))


def test_variants_redo_only_the_stages_that_they_change(tmp_path):
    configure(tmp_path)
    main, both = planned(tmp_path, "all"), planned(tmp_path, "studies")
    assert {rule: both[rule] for rule in main} == main
    assert {rule: count for rule, count in both.items() if rule not in main} == {
        "import_encoder": 1,
        "train_predictor": 1,
        "train_predictor_variant": 1,
        "generate_variant": 7,  # two rounds at two other rates and of random words, and the one fixed round
        "generate_held_out_variant": 3,
        "collect_variant": 4,
        "pretrain_variant": 4,
        "finetune_variant": 9,
        "study": 7,
        "add_studies_to_report": 1,
        "studies": 1,
    }


def test_the_report_draws_how_a_baseline_members_predictor_learned():
    members = [{"backbone": name} for name in ("nmt-baseline", "plm-baseline", "nmt-baseline")]
    inputs = Plan({"finetune": {"members": members}}).model(SimpleNamespace(model="en-zh")).report_inputs()
    stages = ["predictors/nmt-baseline", "members/0", "members/1", "members/2"]
    assert inputs["trained"] == [f"results/en-zh/{stage}" for stage in stages]


def test_studies_without_pseudo_data_are_refused_with_one_message(tmp_path):
    configure(tmp_path, pseudo={"rounds": 0})
    run = snakemake(tmp_path, "studies", check=False)
    assert run.returncode and "the studies need pseudo data" in run.log and "Traceback" not in run.log


@pytest.mark.slow
def test_every_study_runs_and_joins_the_report(tmp_path):
    configure(tmp_path)
    toy.write_encoder(tmp_path / "encoder")
    snakemake(tmp_path, "studies")
    results = tmp_path / "results/en-de"
    studies = {name: json.loads((results / f"studies/{name}.json").read_text()) for name in STUDIES}
    page = (results / "report.html").read_text("utf-8")
    for name, study in studies.items():
        assert study["split"] == "test" and all(claim["leads"] for claim in study["claims"])
        assert any(each["interval"] and each["interval"][0] < each["value"] for each in study["points"])
        assert f"{name}, on test" in page
    official = json.loads((results / "eval.json").read_text())
    points = [each for each in studies["systems"]["points"] if each["series"] == "DirectQE"]
    ours = {(each["x"], each["measure"]): each["value"] for each in points}
    assert ours["ensemble", "words MCC"] == pytest.approx(official["test"]["words"]["mcc"])
    assert ours["single", "Pearson"] == pytest.approx(official["members"][0]["test"]["sentence"]["pearson"])
    steps = studies["diversity"]["notes"]["pretraining_steps"]
    assert steps["fresh"] == pytest.approx(steps["fixed"], rel=0.1)
    assert studies["information"]["claims"][0]["verdict"] == "holds"
    assert planned(tmp_path, "studies") == planned(tmp_path, "all") == {}
