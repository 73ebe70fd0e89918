"""A model with every target, and what a model that starts from it keeps."""

from dataclasses import fields, replace

import numpy as np
import pytest

from directqe.data.parquet import ExampleFile, write_examples
from directqe.data.prepared import Prepared
from directqe.evaluation.scores import Comparison
from directqe.example import Example
from directqe.metrics import pearson
from directqe.models.detector import Detector
from directqe.prediction.model import Model
from directqe.targets import TARGETS, flatten
from directqe.training.sampling import Sampling
from directqe.training.teach import teach
from directqe.training.validation import validate
from tests.toy import TARGET, Stages


def with_every_label(example):
    """Each by a rule of its own, so that no head can stand in for another."""
    numbers = [TARGET.index(word) if word in TARGET else 0 for word in example.mt]
    return replace(
        example,
        da=sum(number % 2 for number in numbers) / len(numbers),
        mqm=max(numbers) / 11,
        critical=any(bad and number > 7 for number, bad in zip(numbers, example.tags, strict=True)),
        source_tags=example.tags,
        severity=[number // 4 / 2 if bad else None for number, bad in zip(numbers, example.tags, strict=True)],
    )


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    stages = Stages.prepared(tmp_path_factory.mktemp("targets"))
    data = Prepared(stages.data)
    write_examples(stages.folder / "post-edits.parquet", data.examples("train"))
    for split in ("train", "dev", "test"):
        write_examples(data.file(split), list(map(with_every_label, data.examples(split))))
    stages.assemble([stages.finetune(stages.folder / "member", epochs=25, patience=None)], stages.folder / "model")
    return stages


def test_each_label_of_an_example_is_a_target_and_is_stored_as_it_is(stages, tmp_path):
    texts = {"id", "dataset", "origin", "src", "mt", "ref"}
    assert {field.name for field in fields(Example)} - texts == {target.field for target in TARGETS.values()}
    examples = [*map(with_every_label, ExampleFile(stages.folder / "post-edits.parquet")), Example(src=["a"], mt=[])]
    write_examples(tmp_path / "file", examples)
    assert list(ExampleFile(tmp_path / "file")) == examples
    assert ExampleFile(tmp_path / "file").labelled_targets() == list(TARGETS)
    assert ExampleFile(stages.folder / "post-edits.parquet").labelled_targets() == ["hter", "words", "gaps"]


def test_each_head_learns_its_own_target(stages):
    model, test = Model.load(stages.folder / "model"), Prepared(stages.data).examples("test")
    estimates = model.estimate(test)
    scores = Comparison(test, model.ensemble.decide(estimates), estimates=estimates).scores()
    assert min(scores[name]["spearman"] for name in ("hter", "da", "mqm")) > 0.7
    assert scores["critical"]["auc"] > 0.95 and scores["spans"]["f1"] > 0.6
    assert pearson(flatten(test)["severity"], estimates["severity"]) > 0.9


def test_a_prediction_has_each_score_the_risk_and_the_severity_of_its_spans(stages):
    mild, grave = Model.load(stages.folder / "model").predict(
        ["X one five six"] * 2, ["X zwei fuenf sechs", "X drei fuenf elf"]
    )
    assert mild["score"] == mild["scores"]["hter"] != mild["scores"]["da"]
    assert (mild["critical"], grave["critical"]) == (False, True) and mild["risk"] < grave["risk"]
    assert [(span["text"], span["severity"]) for span in grave["spans"]] == [("drei", "minor"), ("elf", "critical")]


def test_heads_with_no_new_labels_keep_what_they_knew_by_matching_the_old_model(stages, tmp_path):
    post_edits, test = stages.folder / "post-edits.parquet", Prepared(stages.data).examples("test")
    teach(
        teacher=stages.folder / "model",
        examples=post_edits,
        keeps_labels=True,
        failures=0,
        seed=1,
        out=tmp_path / "taught",
    )
    assert [example.tags for example in ExampleFile(tmp_path / "taught")] == [
        row.tags for row in ExampleFile(post_edits)
    ]

    def kept(train):
        member = stages.finetune(tmp_path / "member", stages.folder / "member", train, epochs=12, validations=1)
        scores = validate(Detector.load(member, stages.backbone), test)
        return np.array([scores[name] for name in ("da_pearson", "mqm_pearson", "critical_auc", "severity_pearson")])

    before = validate(Detector.load(stages.folder / "member", stages.backbone), test)
    matched, unmatched = kept(tmp_path / "taught"), kept(post_edits)
    assert matched[:2] == pytest.approx([before["da_pearson"], before["mqm_pearson"]], abs=0.1)
    assert matched[2:].min() > 0.9 and (matched - unmatched)[:2].min() > 0.1


def test_quality_is_a_mean_over_datasets_so_telling_them_apart_earns_nothing(stages):
    detector, test = Detector.load(stages.folder / "member", stages.backbone), Prepared(stages.data).examples("test")
    random = np.random.default_rng(0)
    apart = [
        Example(
            src=row.src, mt=row.mt, dataset=str(row.score > 0.3), score=(row.score > 0.3) * 0.9 + random.random() / 10
        )
        for row in test
    ]
    pooled = validate(detector, [replace(row, dataset=None) for row in apart])
    assert validate(detector, apart)["quality"] < 0.3 < 0.6 < pooled["quality"] == pooled["pearson"]


def test_a_datasets_weight_is_how_often_its_examples_are_seen():
    examples = [Example(id=row, dataset=name, src=[name], mt=["x"]) for name in "abcd" for row in range(1000)]
    sampled = Sampling({"a": 2.5, "b": 0.2}, excluded={"d"})(examples, np.random.default_rng(0))
    assert [sum(row.dataset == name for row in sampled) for name in "abcd"] == pytest.approx(
        [2500, 200, 1000, 0], abs=40
    )
