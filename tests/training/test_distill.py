from itertools import chain

import numpy as np
import pytest

from directqe.assembly.assemble import assemble
from directqe.data.parquet import write_examples
from directqe.data.prepared import Prepared
from directqe.prediction.model import Model
from directqe.pseudo.dataset import collect, shard_paths
from directqe.storage import WEIGHTS
from directqe.training.distill import Teacher, distill
from directqe.training.stage import Job


@pytest.fixture(scope="module")
def teacher(scratch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    members = [scratch.finetune(folder / str(steps), max_steps=steps) for steps in (3, 6)]
    inputs = {"backbone_folders": [scratch.backbone] * 2, "prepared": scratch.data, "dev": scratch.data / "dev.parquet"}
    assemble(members=members, description="", out=folder / "model", **inputs)
    return folder / "model"


def test_a_teacher_labels_recurring_examples_once_and_keeps_the_order(scratch, teacher, monkeypatch):
    model, examples = Model.load(teacher), Prepared(scratch.data).examples("dev")[:10]
    expected, estimate, asked = model.estimate(examples), model.estimate, []
    monkeypatch.setattr(model, "estimate", lambda own: asked.append(len(own)) or estimate(own))
    teach = Teacher(model, examples[::3])
    taught = teach(examples)
    assert [each.score for each in taught] == pytest.approx(expected["sentence"], abs=0.005)
    assert np.concatenate([each.tags for each in taught]) == pytest.approx(expected["words"], abs=0.005)
    assert teach(examples[::3]) == taught[::3]
    assert sum(asked) == len(examples)


def test_a_teacher_needs_no_recurring_examples(scratch, teacher):
    model, examples = Model.load(teacher), Prepared(scratch.data).examples("dev")[:10]
    assert [each.score for each in Teacher(model, [])(examples)] == model.estimate(examples)["sentence"].tolist()


def run(stages, teacher, out, backbone=None, max_steps=None, dataset=None, max_shards=None):
    distill(
        teacher=teacher,
        prepared=stages.data,
        dataset=dataset,
        max_shards=max_shards,
        dev=stages.data / "dev.parquet",
        backbone_folder=stages.backbone,
        backbone=stages.config.backbones["toy"].model_copy(update=backbone),
        settings=stages.config.distill.model_copy(update={"max_steps": max_steps}),
        failures=0,
        seed=1,
        job=Job(out),
    )
    return out


@pytest.mark.parametrize(("changes", "is_a_copy"), [({}, True), ({"layers": 2}, False)])
def test_a_student_starts_as_the_first_member_on_its_backbone(scratch, teacher, tmp_path, changes, is_a_copy):
    student = run(scratch, teacher, tmp_path / "student", changes, max_steps=0)
    assert ((student / WEIGHTS).read_bytes() == (teacher / "members/0" / WEIGHTS).read_bytes()) == is_a_copy


@pytest.mark.parametrize(("max_shards", "pseudo"), [(3, 30), (None, 40)])
def test_a_cap_on_shards_leaves_the_real_passes_whole(scratch, teacher, tmp_path, monkeypatch, max_shards, pseudo):
    for shard in chain(*shard_paths(tmp_path, rounds=2, shards=2)):
        write_examples(shard, Prepared(scratch.data).examples("test")[:10])
    collect(rounds=2, shards=2, out=tmp_path / "_dataset.json")
    teach, taught = Teacher.__call__, []
    monkeypatch.setattr(Teacher, "__call__", lambda self, own: taught.append(len(own)) or teach(self, own))
    run(scratch, teacher, tmp_path / "student", dataset=tmp_path / "_dataset.json", max_shards=max_shards)
    assert taught == [pseudo, *[len(Prepared(scratch.data).examples("train"))] * 2]
