"""The distill stage: one small detector learns a model's probabilities, on pseudo and real MT."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from directqe.config.settings import BackboneSettings, DetectorTraining
from directqe.data.parquet import read_examples
from directqe.data.prepared import Prepared
from directqe.models.detector import Detector
from directqe.models.factory import new_backbone
from directqe.prediction.locate import stored_members
from directqe.training.detector import detector_task, targets_in
from directqe.training.loop import Task
from directqe.training.sampling import Sampling
from directqe.training.stage import Job, run_stage


def distill(
    *,
    teacher: Path,
    pseudo: Sequence[Path],
    train: Path | None,
    dev: Sequence[Path],
    prepared: Path,
    weights: Mapping[str, float],
    backbone_folder: Path,
    backbone: BackboneSettings,
    settings: DetectorTraining,
    seed: int,
    job: Job,
) -> None:
    """`epochs` passes over `train`, with the `pseudo` shards spread over them, all as the teacher labelled them."""
    epochs = settings.epochs or 1
    passes = [[*pseudo[epoch::epochs], train] for epoch in range(epochs)] if train else [list(pseudo)]
    start = next((member.folder for member in stored_members(teacher) if _holds(member.settings, backbone)), None)
    excluded = Prepared(prepared).excluded_keys()

    def build() -> Task:
        student, targets = _first_student(start, backbone, backbone_folder), targets_in(passes[-1])
        return detector_task(student, passes, targets, read_examples(dev), settings, seed, Sampling(weights, excluded))

    run_stage(build, job, seed, (passes, dev, sorted(excluded), start, backbone_folder, weights, backbone, settings))


def _holds(member: BackboneSettings, student: BackboneSettings) -> bool:
    """Whether the student's backbone is the member's, or the first layers of it."""
    if member.kind == "scratch" or student.kind == "scratch":
        return member == student
    is_same_encoder = member.name == student.name and student.revision in (None, member.revision)
    is_trained_alike = member.adapter_rank == student.adapter_rank and not member.estimator
    return is_same_encoder and is_trained_alike and (student.layers or math.inf) <= (member.layers or math.inf)


def _first_student(start: Path | None, backbone: BackboneSettings, backbone_folder: Path) -> Detector:
    """With the heads and the first layers of the teacher's member in `start`, it has the least to learn."""
    student = Detector(new_backbone(backbone, backbone_folder))
    if start:
        member = Detector.load(start, backbone_folder)
        student.add_targets(member.trained)
        weights = member.trained_weights()
        student.load_trained_weights({name: weights[name] for name in student.trained_weights()})
    return student
