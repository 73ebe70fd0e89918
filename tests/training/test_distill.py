import numpy as np
import pytest
import torch

from directqe import DirectQEError
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.models.backbone import read_weights
from directqe.models.detector import Detector
from directqe.prediction.model import Model
from directqe.storage import WEIGHTS
from directqe.targets import flatten
from directqe.training.distill import distill
from directqe.training.sampling import Sampling
from directqe.training.stage import Job
from directqe.training.teach import teach


@pytest.fixture(scope="module")
def teacher(scratch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    return scratch.assemble(
        [scratch.finetune(folder / str(steps), max_steps=steps) for steps in (3, 6)], folder / "model"
    )


def taught(stages, teacher, out, split="dev", failures=0):
    teach(
        teacher=teacher,
        examples=Prepared(stages.data).file(split),
        keeps_labels=False,
        failures=failures,
        seed=1,
        out=out,
    )
    return out


def test_a_teacher_stores_its_probabilities_for_the_examples_and_for_failures_of_them(scratch, teacher, tmp_path):
    examples = list(ExampleFile(taught(scratch, teacher, tmp_path / "taught.parquet", failures=0.5)))
    dev = Prepared(scratch.data).examples("dev")
    assert [example.mt for example in examples[: len(dev)]] == [example.mt for example in dev]
    assert {example.origin for example in examples[len(dev) :]} == {"failures"}
    stored, expected = flatten(examples), Model.load(teacher).estimate(examples)
    assert stored.keys() == expected.keys() and all(np.allclose(stored[name], expected[name]) for name in stored)


def run(stages, teacher, out, backbone=None, max_steps=None, pseudo=()):
    distill(
        teacher=teacher,
        pseudo=pseudo,
        train=taught(stages, teacher, out.with_name("train.parquet")),
        dev=[stages.data / "dev.parquet"],
        prepared=stages.data,
        weights={},
        backbone_folder=stages.backbone,
        backbone=stages.config.backbones["toy"].model_copy(update=backbone),
        settings=stages.config.distill.model_copy(update={"max_steps": max_steps}),
        seed=1,
        job=Job(out),
    )
    return out


@pytest.mark.parametrize(("changes", "is_a_copy"), [({}, True), ({"layers": 2}, False)])
def test_a_student_starts_as_the_first_member_on_its_backbone(scratch, teacher, tmp_path, changes, is_a_copy):
    student = run(scratch, teacher, tmp_path / "student", changes, max_steps=0)
    assert ((student / WEIGHTS).read_bytes() == (teacher / "members/0" / WEIGHTS).read_bytes()) == is_a_copy


def test_a_student_of_fewer_layers_starts_with_the_members_first_layers_and_heads(pretrained, tmp_path):
    teacher = pretrained.assemble([pretrained.finetune(tmp_path / "member", max_steps=3)], tmp_path / "model")
    student = run(pretrained, teacher, tmp_path / "student", {"layers": 1, "learning_rate": 0.1}, max_steps=0)
    ours, theirs = read_weights(student / WEIGHTS), read_weights(teacher / "members/0" / WEIGHTS)
    assert ours.keys() == {name for name in theirs if ".layer.1." not in name} != theirs.keys()
    assert all(torch.equal(ours[name], theirs[name]) for name in ours)
    assert len(Detector.load(student, pretrained.backbone).backbone.encoder.layers) == 1


def test_more_layers_than_the_encoder_has_are_refused(pretrained, tmp_path):
    with pytest.raises(DirectQEError, match="`layers` of at most 2, found 3"):
        pretrained.finetune(tmp_path / "member", backbone={"layers": 3})


@pytest.mark.usefixtures("on_cpu")
def test_each_epoch_mixes_the_training_split_with_its_share_of_the_pseudo_data(scratch, teacher, tmp_path, monkeypatch):
    shard, sample, read = taught(scratch, teacher, tmp_path / "shard.parquet", "train"), Sampling.__call__, []
    monkeypatch.setattr(
        Sampling, "__call__", lambda self, rows, random: read.append(len(rows)) or sample(self, rows, random)
    )
    run(scratch, teacher, tmp_path / "student", pseudo=[shard] * 3)
    assert read == [2 * len(ExampleFile(shard)) + 100, len(ExampleFile(shard)) + 100]
