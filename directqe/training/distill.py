"""The distill stage: one small detector learns the final model's probabilities, on pseudo and then on real MT."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from directqe.config.settings import BackboneSettings, DetectorTraining
from directqe.data.example import Example
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.models.detector import Detector
from directqe.models.factory import new_backbone
from directqe.prediction.model import Model
from directqe.prediction.result import relabel
from directqe.pseudo.dataset import read_rounds
from directqe.pseudo.failures import with_failures
from directqe.storage import MANIFEST
from directqe.training.detector import detector_task
from directqe.training.loop import Task
from directqe.training.stage import Job, run_stage

log = logging.getLogger(__name__)


class Teacher:
    """Gives examples a model's probabilities in place of their labels. It is far slower than its student."""

    def __init__(self, model: Model, recurring: Sequence[Example]) -> None:
        self._model = model
        # All at once, so that a resumed run gives them the same batch mates, and so the same labels.
        self._known = {_text(example): example for example in self._label(recurring)}

    def __call__(self, examples: Sequence[Example]) -> list[Example]:
        new = self._label([example for example in examples if _text(example) not in self._known])
        return [self._known.get(_text(example)) or next(new) for example in examples]

    def _label(self, examples: Sequence[Example]) -> Iterator[Example]:
        log.info("the teacher labels %d examples", len(examples))
        return relabel(examples, self._model.estimate(examples))


def _text(example: Example) -> tuple[tuple[str, ...], ...]:
    return tuple(example.src), tuple(example.mt)


def _student(model: Model, folder: Path, backbone: BackboneSettings, backbone_folder: Path) -> Detector:
    """A copy of the model's first member on this backbone, which has the least to learn, or else a new detector."""
    for number, member in enumerate(model.members):
        if member.backbone.settings == backbone:
            return Detector.load(folder / "members" / str(number), backbone_folder)
    return Detector(new_backbone(backbone, backbone_folder))


def distill(
    *,
    teacher: Path,
    prepared: Path,
    dataset: Path | None,
    max_shards: int | None,
    dev: Path,
    backbone_folder: Path,
    backbone: BackboneSettings,
    settings: DetectorTraining,
    failures: float,
    seed: int,
    job: Job,
) -> None:
    """One pass over the pseudo data, then `epochs` over the training split."""
    shards = [shard for round in read_rounds(dataset) for shard in round][:max_shards] if dataset else []
    passes = [shards]
    if (train := Prepared(prepared).file("train")).exists():
        passes += [[train]] * (settings.epochs or 1)

    def build() -> Task:
        model = Model.load(teacher)
        teach = Teacher(model, Prepared(prepared).examples("train"))
        task = detector_task(
            _student(model, teacher, backbone, backbone_folder),
            passes,
            list(model.ensemble.weights),
            list(ExampleFile(dev)),
            settings,
            seed,
            lambda examples: teach(with_failures(examples, failures, seed)),
        )
        task.stream.runs_a_model = True
        return task

    taught_by = [teacher / MANIFEST, *sorted(teacher.glob("members/*"))]
    run_stage(build, job, seed, (taught_by, passes, dev, backbone_folder, backbone, settings, failures))
