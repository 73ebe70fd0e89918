import pytest
import yaml

from directqe import DirectQEError
from directqe.config import WORKFLOW_DIR, load_config

PRESETS = sorted(path.stem for path in (WORKFLOW_DIR / "configs").glob("*.yaml"))


def test_results_dir_and_pairs_are_a_complete_config():
    config = load_config({"results_dir": "out", "pairs": [{"name": "ja-th", "parallel": [{"tsv": "p.tsv"}]}]})
    assert (config.pairs[0].languages, config.pairs[0].description) == (("ja", "th"), "")
    assert config.finetune == load_config({}).finetune


def test_numbers_and_nulls_that_arrive_as_text_are_read():
    config = load_config({"finetune": {"learning_rate": "5e-5", "patience": "null"}})
    assert (config.finetune.learning_rate, config.finetune.patience) == (5e-5, None)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"finetune": {"epoch": 2}}, "finetune.epoch: unknown key"),
        ({"sed": 2}, "sed: unknown key"),
        ({"pseudo": {"edits": {"rate": 15}}}, "pseudo.edits.rate: .* less than 1, found 15"),
        ({"generator": {"backbone": "big"}}, "found 'big'"),
        ({"pairs": [{"name": "en-de; rm x"}]}, "pairs.0.name"),
        ({"pairs": [{"name": "mine"}]}, "languages"),
        ({"pairs": [{"name": "en-de", "parallel": [{"src": "a"}]}]}, "either src and tgt, or tsv"),
        ({"extends": "wmt21"}, "extends: expected one of .*offline"),
    ],
)
def test_a_bad_config_names_the_key(overrides, message):
    with pytest.raises(DirectQEError, match=message):
        load_config(overrides)


def test_each_preset_has_its_own_results_folder():
    assert [load_config({"extends": name}).results_dir for name in PRESETS] == [f"results/{name}" for name in PRESETS]


def test_the_conda_environment_has_the_same_pins_as_pip():
    environment = yaml.safe_load((WORKFLOW_DIR / "envs/directqe.yaml").read_text())
    assert set(environment["dependencies"][-1]["pip"]) < set(
        (WORKFLOW_DIR / "envs/requirements.txt").read_text().split()
    )
