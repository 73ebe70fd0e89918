import numpy as np
import pytest

from directqe.data.prepare import read_split
from directqe.prediction.assemble import assemble
from directqe.prediction.distill import Teacher, distill
from directqe.prediction.model import Model
from directqe.storage import WEIGHTS
from directqe.training.stage import Job


@pytest.fixture(scope="module")
def teacher(scratch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    members = [scratch.finetune(folder / str(steps), max_steps=steps) for steps in (3, 6)]
    inputs = {"backbone_folders": [scratch.backbone] * 2, "prepared": scratch.data, "dev": scratch.data / "dev.parquet"}
    assemble(members=members, description="", out=folder / "model", **inputs)
    return folder / "model"


def test_a_teacher_labels_recurring_examples_once_and_keeps_the_order(scratch, teacher, monkeypatch):
    model, examples = Model.load(teacher), read_split(scratch.data, "dev")[:10]
    expected, estimate, asked = model.estimate(examples), model.estimate, []
    monkeypatch.setattr(model, "estimate", lambda own: asked.append(len(own)) or estimate(own))
    teach = Teacher(model, examples[::3])
    taught = teach(examples)
    assert [each.score for each in taught] == pytest.approx(expected["sentence"], abs=0.005)
    assert np.concatenate([each.tags for each in taught]) == pytest.approx(expected["words"], abs=0.005)
    assert teach(examples[::3]) == taught[::3]
    assert sum(asked) == len(examples)


def test_a_teacher_needs_no_recurring_examples(scratch, teacher):
    model, examples = Model.load(teacher), read_split(scratch.data, "dev")[:10]
    assert [each.score for each in Teacher(model, [])(examples)] == model.estimate(examples)["sentence"].tolist()


@pytest.mark.parametrize(("changes", "is_a_copy"), [({}, True), ({"layers": 2}, False)])
def test_a_student_starts_as_the_first_member_on_its_backbone(scratch, teacher, tmp_path, changes, is_a_copy):
    distill(
        teacher=teacher,
        prepared=scratch.data,
        dataset=None,
        dev=scratch.data / "dev.parquet",
        backbone_folder=scratch.backbone,
        backbone=scratch.config.backbones["toy"].model_copy(update=changes),
        settings=scratch.config.distill.model_copy(update={"max_steps": 0}),
        failures=0,
        seed=1,
        job=Job(tmp_path / "student"),
    )
    student, first = (each / WEIGHTS for each in (tmp_path / "student", teacher / "members/0"))
    assert (student.read_bytes() == first.read_bytes()) == is_a_copy
