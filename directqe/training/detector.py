"""The detector's two stages, which share one objective: pretraining on pseudo data, fine-tuning on real labels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from directqe.config.settings import BackboneSettings, DetectorTraining
from directqe.data.overlap import sentence_keys
from directqe.data.parquet import ExampleFile, read_examples
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.models.backbone import read_weights
from directqe.models.batches import collate_labelled, encode
from directqe.models.detector import Detector
from directqe.models.factory import new_backbone
from directqe.models.scratch import ScratchBackbone
from directqe.storage import WEIGHTS
from directqe.training.loop import Task, nothing_to_learn
from directqe.training.sampling import Sampling
from directqe.training.stage import Job, run_stage
from directqe.training.stream import Stream
from directqe.training.validation import spread_sample, validate

Passes = Sequence[Sequence[Path]]  # the files of each pass


def pretrain(
    *,
    passes: Passes,
    held_out: Sequence[Path],
    prepared: Path,
    weights: Mapping[str, float],
    generator: Path | None,
    start: Path | None,
    backbone_folder: Path,
    backbone: BackboneSettings,
    settings: DetectorTraining,
    seed: int,
    job: Job,
) -> None:
    """Train on pseudo data. A scratch detector takes the embeddings of any `generator`, which shares its vocabulary."""
    excluded = Prepared(prepared).examples("excluded")

    def build() -> Task:
        detector, dev = first_detector(start, backbone, backbone_folder), read_examples(held_out)
        if generator and isinstance(detector.backbone, ScratchBackbone):
            detector.backbone.inherit_embeddings(read_weights(generator / WEIGHTS)["backbone.embeddings"])
        targets = targets_in(passes[0])
        if not any(any(example.gap_tags or []) for example in dev):  # substitution alone leaves every gap OK
            targets.discard("gaps")
        return detector_task(detector, passes, targets, dev, settings, seed, Sampling(weights, sentence_keys(excluded)))

    inputs = (passes, held_out, sorted(sentence_keys(excluded)), generator, start, backbone_folder)
    run_stage(build, job, seed, (inputs, weights, backbone, settings))


def finetune(
    *,
    train: Path,
    dev: Sequence[Path],
    weights: Mapping[str, float],
    start: Path | None,
    backbone_folder: Path,
    backbone: BackboneSettings,
    settings: DetectorTraining,
    failures: float,
    seed: int,
    job: Job,
) -> None:
    """Train on whichever labels the training split has."""

    def build() -> Task:
        detector, passes = first_detector(start, backbone, backbone_folder), [[train]] * (settings.epochs or 1)
        sampling = Sampling(weights, failures=failures)
        return detector_task(detector, passes, targets_in([train]), read_examples(dev), settings, seed, sampling)

    run_stage(build, job, seed, (train, dev, start, backbone_folder, weights, backbone, settings, failures))


def first_detector(start: Path | None, backbone: BackboneSettings, backbone_folder: Path) -> Detector:
    """The trained detector in `start`, or else a new one."""
    return Detector.load(start, backbone_folder) if start else Detector(new_backbone(backbone, backbone_folder))


def targets_in(files: Iterable[Path]) -> set[str]:
    return {name for file in files for name in ExampleFile(file).labelled_targets()}


def detector_task(
    detector: Detector,
    passes: Passes,
    labelled: Collection[str],
    dev: Sequence[Example],
    settings: DetectorTraining,
    seed: int,
    sampling: Sampling,
) -> Task:
    used = [name for name in labelled if settings.loss_weight(name) and settings.max_steps != 0]
    if not used and settings.max_steps != 0:
        raise nothing_to_learn()
    detector.add_targets(used)
    vocabulary, dev = detector.backbone.vocabulary, spread_sample(dev)
    stream = Stream(
        passes=passes,
        encode=lambda examples, pool: encode(sampling(examples, np.random.default_rng([seed, 2, pool])), vocabulary),
        collate=lambda windows, _: collate_labelled(windows, vocabulary, used),
        batch_pieces=settings.batch_pieces,
        seed=seed,
    )
    affordable = max(stream.rows() // max(len(dev), 1), 1)  # so that validation reads no more than training does
    return Task(
        network=detector,
        stream=stream,
        loss_weights=list(map(settings.loss_weight, detector.trained)),
        validate=lambda: validate(detector, dev),
        settings=settings.model_copy(update={"validations": min(settings.validations, affordable)}),
    )
