"""The distill stage: one small detector learns the final model's probabilities, on pseudo and then on real MT."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from directqe.config.settings import BackboneSettings, DetectorTraining
from directqe.data.parquet import read_examples
from directqe.data.prepared import Prepared
from directqe.prediction.locate import stored_members
from directqe.training.detector import detector_task, first_detector, targets_in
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
    """One pass over the `pseudo` shards, then `epochs` over `train`, all as the teacher labelled them.

    The student starts as the teacher's first member on its backbone, which has the least to learn, if there is one.
    """
    passes = [pseudo, *([[train]] * (settings.epochs or 1) if train else [])]
    start = next((member.folder for member in stored_members(teacher) if member.settings == backbone), None)
    excluded = Prepared(prepared).excluded_keys()

    def build() -> Task:
        student, targets = first_detector(start, backbone, backbone_folder), targets_in(passes[-1])
        return detector_task(student, passes, targets, read_examples(dev), settings, seed, Sampling(weights, excluded))

    run_stage(build, job, seed, (passes, dev, sorted(excluded), start, backbone_folder, weights, backbone, settings))
