"""What a user is told before a run."""

import re

import pytest
import yaml

from directqe import DirectQEError
from directqe.config.loading import load_config
from tests import toy
from tests.running import STORED_RUN, snakemake


def test_init_counts_the_data_and_takes_a_test_set_and_a_model(command, tmp_path):
    toy.write_data(tmp_path, train=200)
    shown = command("init --qe train.tsv --test test.tsv --start-from MODEL").stdout
    config = load_config(yaml.safe_load((tmp_path / "directqe.yaml").read_text()))
    assert re.match(r"en-de: 1,200 parallel pairs; 200 train, \d+ test segments", shown)
    assert config.pairs[0].qe.test_sets == ["test"] and config.start_from == str(STORED_RUN / "results/en-de/model")


@pytest.mark.parametrize(("options", "corpora"), [("", 1), ("--qe edits.tsv --start-from null", 0)])
def test_init_needs_no_parallel_text(command, write, tmp_path, options, corpora):
    write("edits.tsv", "src\tmt\tpe\none\teine\teins\n")
    command(f"init {options}")
    assert len(load_config(yaml.safe_load((tmp_path / "directqe.yaml").read_text())).pairs[0].parallel) == corpora


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--parallel typo.tsv", "typo.tsv"),
        ("--parallel odd.tsv", "odd.tsv, line 2"),
        ("--qe unlabelled.tsv", "scores, tags or post-edits"),
        ("--start-from ./nowhere", "nowhere"),
    ],
)
def test_init_names_a_fault_at_once_and_writes_nothing(command, write, tmp_path, options, message):
    write("odd.tsv", "one\teins\ntwo\n")
    write("unlabelled.tsv", "src\tmt\none\teins\n")
    with pytest.raises(DirectQEError, match=message):
        command(f"init {options}")
    assert not (tmp_path / "directqe.yaml").exists()


def test_run_says_what_it_found_and_expects_more_training_to_take_longer(tmp_path):
    toy.write_data(tmp_path, train=200)

    def minutes(epochs):
        config = {"pairs": [toy.pair(tmp_path)], "finetune": {"epochs": epochs}}
        (tmp_path / "directqe.yaml").write_text(yaml.safe_dump(config))
        log = snakemake(tmp_path, "--dry-run").log
        assert "en-de: 1,200 parallel pairs; 200 train" in log
        amount, unit = re.search(r"jobs: about ([\d.]+) (min|hours) on .* GB of disk", log).groups()
        return float(amount) * (60 if unit == "hours" else 1)

    assert minutes(3000) > 10 * minutes(1)
