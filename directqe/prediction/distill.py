"""The distill stage: one small detector learns the final model's probabilities, on pseudo and then on real MT."""

from collections.abc import Sequence
from pathlib import Path

from directqe.config import BackboneSettings, DetectorTraining
from directqe.data.example import Example
from directqe.data.parquet import ExampleFile
from directqe.models.backbone import new_backbone
from directqe.models.detector import Detector
from directqe.prediction.model import Model
from directqe.prediction.result import relabel
from directqe.pseudo.dataset import read_rounds
from directqe.pseudo.failures import with_failures
from directqe.storage import MANIFEST
from directqe.training.detector import detector_task
from directqe.training.loop import Task
from directqe.training.stage import Job, run_stage


def distill(
    *,
    teacher: Path,
    prepared: Path,
    dataset: Path | None,
    dev: Path,
    backbone_folder: Path,
    backbone: BackboneSettings,
    settings: DetectorTraining,
    failures: float,
    seed: int,
    job: Job,
) -> None:
    """One pass over each round of pseudo data, then `epochs` over the training split."""
    passes = read_rounds(dataset) if dataset else []
    if (train := prepared / "train.parquet").exists():
        passes += [[train]] * (settings.epochs or 1)

    def build() -> Task:
        model, student = Model.load(teacher), Detector(new_backbone(backbone, backbone_folder))

        def taught(examples: Sequence[Example]) -> list[Example]:
            examples = with_failures(examples, failures, seed)
            return list(relabel(examples, model.estimate(examples)))  # probabilities stand in for the tags

        return detector_task(
            student, passes, list(model.ensemble.weights), list(ExampleFile(dev)), settings, seed, taught
        )

    taught_by = [teacher / MANIFEST, *sorted(teacher.glob("members/*"))]
    run_stage(build, job, seed, (taught_by, passes, dev, backbone_folder, backbone, settings, failures))
