import pytest
import yaml

from directqe import DirectQEError
from directqe.config.loading import WORKFLOW_DIR, load_config, read_yaml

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
        ({"pairs": [{"name": "pt-br-en"}]}, "pt into br or as pt-BR into en"),
        ({"pairs": [{"name": "x", "languages": ["en", "cn"]}]}, "a BCP 47 language code.*'cn'"),
        ({"pairs": [{"name": "en-de", "qe": {"columns": {"source": 2}}}]}, "columns: .*found source=2"),
        ({"pairs": [{"name": "en-de", "qe": {"score": {"best": "high", "worst": 0}}}]}, "leave worst out"),
        ({"pairs": [{"name": "en-de", "parallel": [{"src": "a"}]}]}, "either src and tgt, or table"),
        ({"pairs": [{"name": "en-de", "qe": {"test": "t.tsv"}}]}, "en-de: a model needs qe.train"),
        ({"models": [{"name": "en-zh", "pairs": ["en-zh"]}]}, "the same name, en-zh"),
        ({"models": [{"name": "all", "pairs": ["en-de"]}]}, "must list pairs among en-zh"),
        ({"models": [{"name": "all", "pairs": ["en-zh"], "weights": {"en-de": 2}}]}, "a weight for en-de"),
        ({"finetune": {"loss_weights": {"bleu": 1}}}, "loss_weights for any of hter, da.*'bleu'"),
        ({"pseudo": {"sources": [{"kind": "edits", "weight": 0}]}}, "a weight above 0"),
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


@pytest.mark.parametrize(
    ("pair", "languages"),
    [
        ({"name": "en_US-zh_CN"}, ("en", "zh")),
        ({"name": "x", "languages": ["eng", "zho_Hans"]}, ("en", "zh")),
        (yaml.safe_load("{name: x, languages: [no, pt-BR]}"), ("no", "pt")),
    ],
)
def test_languages_come_from_any_usual_code(pair, languages):
    assert load_config({"pairs": [pair | {"parallel": ["p.tsv"]}]}).pairs[0].languages == languages


def test_a_key_that_is_given_twice_is_refused(write):
    with pytest.raises(DirectQEError, match="line 4: expected each key once, found train again, as on line 3"):
        read_yaml(write("c.yaml", "pairs:\n  - qe:\n      train: a\n      train: b\n"))
    assert read_yaml(write("c.yaml", "a: &a {x: 1}\nb: {<<: *a, x: 2}\n"))["b"] == {"x": 2}


def test_a_message_about_the_config_holds_no_password():
    with pytest.raises(DirectQEError, match="https://example") as error:
        load_config({"pairs": [{"name": "en-de", "parallel": "https://me:hunter2@example.org/a?key=hunter2"}]})
    assert "hunter2" not in str(error.value)
