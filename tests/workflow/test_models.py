"""One model over several pairs, and models that start from another."""

import json
import shutil

import numpy as np
import pytest
import yaml

import directqe
from directqe.data.overlap import sentence_keys
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.training.sampling import Sampling
from directqe.workflow.plan import Plan
from tests import toy
from tests.running import STORED_RUN, planned, snakemake

SCORING = {"evaluate", "write_report"}


def write_rows(path, header, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in [header.split(), *rows]))
    return path.name


def configure(folder, **changes):
    path = folder / "directqe.yaml"
    path.write_text(yaml.safe_dump((yaml.safe_load(path.read_text()) if path.exists() else {}) | changes))


def evaluation(folder, name):
    return json.loads((folder / "results" / name / "eval.json").read_text())


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """en-de has post-edits. de-en has assessments, and its test set has some of en-de's training pairs, turned."""
    toy.write_data(folder := tmp_path_factory.mktemp("models"), parallel=300, train=300)
    assessed = [(pe, src, 100 - 10 * len(src.split())) for src, _, pe in toy.triples(200, 7)]
    turned = [(pe, src, 50) for src, _, pe in [*toy.triples(5, 1), *toy.triples(5, 0)]]
    de_en = {
        "train": write_rows(folder / "da.tsv", "src mt mean", assessed),
        "test": {
            "news": write_rows(folder / "news.tsv", "src mt mean", turned),
            "ui": write_rows(folder / "ui.tsv", "src mt", [("Ja", "Yes")]),
        },
        "da": {"column": "mean", "best": 100, "worst": 0},
    }
    unseen = {"test": write_rows(folder / "nl.tsv", "src mt pe", toy.triples(30, 8))}
    pairs = [toy.pair(folder), {"name": "de-en", "qe": de_en, "pseudo": False}, {"name": "en-nl", "qe": unseen}]
    configure(folder, **toy.settings(folder))
    model = {"name": "all", "pairs": ["en-de", "de-en", "en-nl"], "weights": {"de-en": 2}}
    configure(
        folder,
        pairs=pairs,
        models=[model],
        pseudo={"rounds": 1, "shards": 1, "sources": [{"kind": "failures"}], "restyle": False},
    )
    snakemake(folder)
    return folder


@pytest.fixture
def run(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "run", ignore=shutil.ignore_patterns(".snakemake"))


def test_each_test_set_and_each_pairs_dev_has_its_own_scores(trained):
    results, page = evaluation(trained, "all"), (trained / "results/all/report.html").read_text("utf-8")
    tests = ["test-en-de", "test-de-en-news", "test-de-en-ui", "test-en-nl"]
    assert results["splits"] == ["dev", "dev-en-de", "dev-de-en", *tests]
    assert "hter" in results["test-en-nl"] and "da" in results["test-de-en-news"] and not results["test-de-en-ui"]
    assert results["dev-de-en"]["da"]["pearson"] > 0.5 and results["dev-de-en"]["da"] == results["dev"]["da"]
    assert all(f"final model, {split}" in page for split in results["splits"] if results[split])
    assert len((trained / "results/all/predictions/test-en-nl.hter").read_text().split()) == 30
    assert not (trained / "results/en-de/model").exists() and not (trained / "results/en-de/generator").exists()


def test_the_model_gives_each_score_for_any_pair(trained):
    model = directqe.load(trained / "results/all/model")
    (prediction,) = model.predict(["猫在睡觉。"], ["Die Katze schläft."])
    assert model.languages == (None, None) and prediction["source_words"] == ["猫", "在", "睡觉", "。"]
    assert [name for name, score in prediction["scores"].items() if score is not None] == ["hter", "da"]
    assert prediction["risk"] is prediction["critical"] is None


def test_no_sentence_of_a_dev_or_test_set_is_trained_on_in_either_direction(trained):
    mixed, pair = Prepared(trained / "results/all/data"), Prepared(trained / "results/en-de/data")
    turned, shard = (
        sentence_keys(mixed.examples("test-de-en-news")),
        trained / "results/en-de/pseudo/round=0/shard-0.parquet",
    )
    pseudo = Sampling(excluded=mixed.excluded_keys())(list(ExampleFile(shard)), toy.random)
    assert turned & sentence_keys(pair.examples("train")) and turned & sentence_keys(ExampleFile(shard))
    assert len(pseudo) > 300 and not turned & sentence_keys([*mixed.examples("train"), *pseudo])
    assert not sentence_keys(pair.examples("dev")) & sentence_keys(mixed.examples("train"))


def test_another_model_shares_the_preparation_and_the_pseudo_data(run):
    from_pretraining = {"train_vocabulary", "pretrain", "finetune", "ensemble"} | SCORING
    assert set(planned(run, "results/en-de/report.html")) == from_pretraining


@pytest.mark.parametrize("overlaps", [False, True])
def test_a_new_pair_to_test_on_retrains_only_if_it_overlaps(run, overlaps):
    config = yaml.safe_load((run / "directqe.yaml").read_text())
    rows = toy.triples(20, 1) if overlaps else [("one", "un", "une")]
    config["pairs"].append({"name": "en-fr", "qe": {"test": write_rows(run / "fr.tsv", "src mt pe", rows)}})
    config["models"][0]["pairs"].append("en-fr")
    configure(run, **config)
    retraining = {"train_vocabulary", "pretrain", "finetune", "ensemble"} if overlaps else set()
    assert set(planned(run)) == {"prepare", "mix"} | SCORING | retraining


@pytest.mark.parametrize("rounds", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_a_model_that_starts_from_another_has_its_heads_too(trained, tmp_path, rounds):
    configure(tmp_path, **toy.settings(trained))
    configure(
        tmp_path, start_from=str(trained / "results/all/model"), finetune={}, pseudo={"rounds": rounds, "shards": 1}
    )
    snakemake(tmp_path)
    pairs = [(src, mt) for src, mt, _ in toy.triples(50, 9)]
    before, after = (
        [prediction["scores"]["da"] for prediction in directqe.load(model).predict(pairs)]
        for model in (trained / "results/all/model", tmp_path / "results/en-de/model")
    )
    assert np.abs(np.subtract(after, before)).mean() < 0.07 and np.corrcoef(after, before)[0, 1] > 0.7
    assert evaluation(tmp_path, "en-de")["provenance"]["settings"]["start_from"] == "all"
    assert "mean column" in (tmp_path / "results/en-de/model/README.md").read_text("utf-8")
    assert planned(tmp_path) == {}


def test_a_model_of_format_1_can_be_started_from(tmp_path):
    start, pair = STORED_RUN / "results/en-de/model", toy.pair(STORED_RUN)
    configure(
        tmp_path,
        pairs=[pair],
        start_from=str(start),
        pseudo={"rounds": 0},
        finetune={"max_steps": 2, "learning_rate": 1e-5},
    )
    snakemake(tmp_path, "results/en-de/eval.json")
    then, now = evaluation(STORED_RUN, "en-de"), evaluation(tmp_path, "en-de")
    assert now["test"]["sentence"]["pearson"] == pytest.approx(then["test"]["sentence"]["pearson"], abs=0.02)
    assert now["model"]["trained"] == then["model"]["trained"] and len(now["members"]) == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start_from": "results/all/model"}, "start_from is in results/all, which this run would replace"),
        ({"start_from": str(STORED_RUN / "results/en-de/model")}, "start_from would not be used"),
        ({"start_from": "results/en-de"}, "expected a directqe model"),
    ],
)
def test_a_start_that_can_not_serve_is_refused_at_once(run, changes, message):
    configure(run, **changes)
    done = snakemake(run, "--dry-run", check=False)
    assert done.returncode and message in done.log and "Traceback" not in done.log


def test_start_from_can_teach_a_student_with_no_other_training(tmp_path):
    toy.write_data(tmp_path, parallel=100, train=100)
    configure(tmp_path, **toy.settings(tmp_path))
    configure(
        tmp_path,
        start_from=str(STORED_RUN / "results/en-de/model"),
        finetune={},
        pseudo={"rounds": 0},
        distill={"teacher": "start_from", "backbone": "toy"},
    )
    snakemake(tmp_path)
    assert not {"members", "model", "taught"} & {path.name for path in (tmp_path / "results/en-de").iterdir()}
    assert directqe.load(tmp_path / "results/en-de/distilled/model").predict([("X one", "X eins")])[0]["score"] > 0
    with pytest.raises(directqe.DirectQEError, match=r"distill\.teacher is start_from"):
        Plan({"start_from": None, "distill": {"teacher": "start_from"}})
