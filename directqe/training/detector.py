"""The detector's two stages, which share one objective: pretraining on pseudo data, fine-tuning on real labels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from directqe.config.settings import Augmentation, BackboneSettings, DetectorTraining
from directqe.data.parquet import ExampleFile, read_examples
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.models.backbone import read_weights
from directqe.models.batches import Window, collate_labelled, encode
from directqe.models.detector import Detector
from directqe.models.factory import new_backbone
from directqe.models.scratch import ScratchBackbone
from directqe.storage import WEIGHTS
from directqe.targets import SCORES
from directqe.training.loop import Task, nothing_to_learn
from directqe.training.sampling import Sampling
from directqe.training.stage import Job, run_stage
from directqe.training.stream import Stream
from directqe.training.validation import spread_sample, validate

Passes = Sequence[Sequence[Path]]  # the files of each pass

# A score builds on the word probabilities, and drifts with them unless it is held firmly. More slows the new labels.
_MATCHING_BOOST = 5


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
    excluded = Prepared(prepared).excluded_keys()

    def build() -> Task:
        detector, dev = first_detector(start, backbone, backbone_folder), read_examples(held_out)
        if generator and isinstance(detector.backbone, ScratchBackbone):
            detector.backbone.inherit_embeddings(read_weights(generator / WEIGHTS)["backbone.embeddings"])
        targets = targets_in(passes[0])
        if not any(any(example.gap_tags or []) for example in dev):  # substitution alone leaves every gap OK
            targets.discard("gaps")
        sampling = Sampling(weights, excluded)
        return detector_task(detector, passes, targets, dev, matching(settings, passes), seed, sampling)

    inputs = (passes, held_out, sorted(excluded), generator, start, backbone_folder)
    run_stage(build, job, seed, (inputs, weights, backbone, settings))


def finetune(
    *,
    train: Path,
    dev: Sequence[Path],
    pseudo: Sequence[Path] = (),
    prepared: Path | None = None,
    weights: Mapping[str, float],
    start: Path | None,
    backbone_folder: Path,
    backbone: BackboneSettings,
    settings: DetectorTraining,
    augmentation: Augmentation,
    seed: int,
    job: Job,
) -> None:
    """Train on whichever labels the training split has, and on a replay of the `pseudo` shards."""
    excluded = Prepared(prepared).excluded_keys() if prepared and pseudo else set()
    sampling = Sampling(weights, excluded, augmentation, pseudo)

    def build() -> Task:
        detector, passes = first_detector(start, backbone, backbone_folder), [[train]] * (settings.epochs or 1)
        targets = targets_in([train, *pseudo])
        if augmentation.critical_from_da and "da" in targets:
            targets.add("critical")
        return detector_task(detector, passes, targets, read_examples(dev), matching(settings, passes), seed, sampling)

    inputs = (train, dev, pseudo, sorted(excluded), start, backbone_folder)
    run_stage(build, job, seed, (inputs, weights, backbone, settings, augmentation))


def first_detector(start: Path | None, backbone: BackboneSettings, backbone_folder: Path) -> Detector:
    """The trained detector in `start`, or else a new one."""
    return Detector.load(start, backbone_folder) if start else Detector(new_backbone(backbone, backbone_folder))


def targets_in(files: Iterable[Path]) -> set[str]:
    return {name for file in files for name in ExampleFile(file).labelled_targets()}


def matching(settings: DetectorTraining, passes: Passes) -> DetectorTraining:
    """With more weight on the scores that only match the model of start_from."""
    matched = [name for name in ExampleFile(passes[0][0]).taught_targets if name in SCORES]
    weights = {name: _MATCHING_BOOST * settings.loss_weight(name) for name in matched}
    return settings.model_copy(update={"loss_weights": settings.loss_weights | weights})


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

    def encode_pool(examples: list[Example], pool: int) -> list[Window]:
        return encode(sampling(examples, np.random.default_rng([seed, 2, pool])), vocabulary, in_context=True)

    stream = Stream(
        passes=passes,
        encode=encode_pool,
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
