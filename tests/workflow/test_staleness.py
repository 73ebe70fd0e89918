"""Results follow the content of their inputs. Each test changes a copy of a run that version 0.1 made."""

import json
import os
import shutil

import pytest
import yaml
from filelock import FileLock

from directqe.storage import fingerprint, sha256
from tests import toy
from tests.running import STORED_RUN, planned, snakemake

SCORING = {"evaluate", "write_report"}
FROM_FINE_TUNING = {"finetune", "ensemble"} | SCORING
FROM_GENERATOR = {"fit", "train_generator", "generate", "generate_held_out", "collect", "pretrain"} | FROM_FINE_TUNING


def copy(origin, folder):
    return shutil.copytree(origin, folder, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns(".snakemake"))


def replace(path, old, new):
    """As an older file would: its date stays."""
    status, text = path.stat(), path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def upgraded(folder):
    """By the changelog's step for keeping a model of 0.1, which had no adapters."""
    replace(copy(STORED_RUN, folder) / "directqe.yaml", "name: encoder,", "name: encoder, adapter_rank: null,")
    return folder


def models(folder):
    files = sorted(folder.glob("results/en-de/**/weights.safetensors"))
    return [(file.stat().st_mtime_ns, fingerprint(file)) for file in files]


@pytest.fixture(scope="module")
def taken_over(tmp_path_factory):
    before = models(folder := upgraded(tmp_path_factory.mktemp("taken over") / "run"))
    snakemake(folder)
    assert models(folder) == before
    return folder


@pytest.fixture
def run(taken_over, tmp_path):
    """Moved, with new dates and none of Snakemake's records."""
    return copy(taken_over, tmp_path / "run")


def test_eval_json_says_which_code_and_settings_it_is_of(taken_over):
    provenance = json.loads((taken_over / "results/en-de/eval.json").read_text())["provenance"]
    assert len(provenance["code"]) == 16 and list(provenance["encoder_revisions"]) == ["toy"]
    assert "vocabulary_size" not in provenance["settings"] and provenance["settings"]["finetune"]["epochs"] == 40


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        (("directqe.yaml", "epochs: 40", "epochs: 4"), FROM_FINE_TUNING),
        (("train.tsv", "eins", "zwei"), {"prepare"} | FROM_GENERATOR),
        (
            ("encoder/config.json", '"layer_norm_eps": 1e-12', '"layer_norm_eps": 1e-5'),
            {"import_encoder"} | FROM_GENERATOR,
        ),
    ],
)
@pytest.mark.parametrize("has_receipts", [True, False])
def test_a_change_reruns_what_it_shapes_whatever_the_dates(taken_over, tmp_path, has_receipts, change, rules):
    folder = copy(taken_over, tmp_path / "run") if has_receipts else upgraded(tmp_path / "run")
    replace(folder / change[0], *change[1:])
    assert set(planned(folder)) == rules


def test_a_model_of_version_0_1_is_not_taken_over_if_its_data_was_prepared_anew_since(tmp_path):
    folder = upgraded(tmp_path / "run")
    replace(folder / "results/en-de/eval.json", sha256(folder / "train.tsv"), "0" * 64)
    assert set(planned(folder)) == {"prepare"} | FROM_GENERATOR


def test_touched_and_moved_files_named_from_another_folder_rerun_nothing(run, tmp_path):
    for file in (*run.glob("*.tsv"), *run.glob("encoder/*"), run / "results/en-de/generator/weights.safetensors"):
        os.utime(file, (2e9, 2e9))
    shutil.rmtree(run / "results/en-de/pseudo")
    config = yaml.safe_load((run / "directqe.yaml").read_text()) | {"results_dir": "run/results"}
    config["pairs"][0] |= toy.pair(run)
    config["backbones"]["toy"]["name"] = "run/encoder"
    (tmp_path / "directqe.yml").write_text(yaml.safe_dump(config))
    assert planned(tmp_path) == {}


def test_a_new_test_set_retrains_only_if_it_overlaps_the_training_data(run):
    before = models(run)
    with (run / "test.tsv").open("a") as file:
        file.write("X one\tX elf\tX eins\n")
    snakemake(run)
    assert json.loads((run / "results/en-de/eval.json").read_text())["provenance"]["data"]["qe"]["test"] == 101
    assert models(run) == before and planned(run) == {}
    with (run / "test.tsv").open("a") as file:
        file.write((run / "train.tsv").read_text().split("\n")[1])
    assert set(planned(run)) == {"prepare"} | FROM_GENERATOR


def test_data_replaced_by_an_older_file_is_prepared_anew_and_then_trained_on(run):
    (run / "train.tsv").write_text("src\tmt\tpe\n" + "".join(f"X one {n}\tX elf\tX eins\n" for n in range(40)))
    os.utime(run / "train.tsv", (1e9, 1e9))
    snakemake(run, "results/en-de/data")
    assert json.loads((run / "results/en-de/data/directqe.json").read_text())["qe"]["train"] == 40
    assert set(planned(run)) == FROM_GENERATOR


def test_a_forced_rule_takes_its_followers_with_it(run):
    assert set(planned(run, "all", "--forcerun", "finetune")) == FROM_FINE_TUNING


@pytest.mark.parametrize("name", ["model/README.md", "members/0/notes.txt", "predictions/mine.hter", "report.html"])
def test_a_users_file_inside_the_results_stops_the_run_that_would_delete_it(run, name):
    (mine := run / "results/en-de" / name).write_text("mine")
    done = snakemake(run, "all", "--config", "finetune={epochs: 1}", check=False)
    assert done.returncode and f"{name}, which is an input or is not as directqe wrote it" in done.log
    assert mine.read_text() == "mine"


def test_data_kept_where_the_prepared_data_goes_is_not_deleted(tmp_path):
    toy.write_data(data := tmp_path / "results/en-de/data", parallel=20, train=20)
    (tmp_path / "directqe.yaml").write_text(yaml.safe_dump(toy.settings(data)))
    done = snakemake(tmp_path, check=False)
    assert done.returncode and "would replace results/en-de/data" in done.log and (data / "train.tsv").exists()


def test_two_runs_can_not_share_a_results_folder(run):
    with FileLock(run / "results/.lock"):
        done = snakemake(run, check=False)
    assert done.returncode and "another run is using results" in done.log


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "Config: no file, so the defaults. Data: the sample"),
        ({"directqe.yml": "seed: 1\nseed: 2"}, "directqe.yml, line 2: expected each key once"),
        ({"directqe.yml": "seed: 1", "directqe.yaml": "seed: 1"}, "directqe.yaml and directqe.yml"),
    ],
)
def test_a_run_says_which_config_it_uses(write, tmp_path, files, message):
    for name, text in files.items():
        write(name, text)
    assert message in snakemake(tmp_path, "--dry-run", check=False).log
