"""The detector's two stages, which share one objective: pretraining on pseudo data, fine-tuning on real labels."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from directqe.config.settings import BackboneSettings, DetectorTraining
from directqe.data.example import Example, Level
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.metrics import flatten, pearson, threshold_curve
from directqe.models.backbone import read_weights
from directqe.models.batches import collate_labelled, encode
from directqe.models.detector import Detector
from directqe.models.factory import new_backbone
from directqe.models.scratch import ScratchBackbone
from directqe.pseudo.dataset import read_rounds
from directqe.pseudo.failures import with_failures
from directqe.storage import WEIGHTS, read_manifest
from directqe.training.loop import Task, nothing_to_learn
from directqe.training.stage import Job, run_stage
from directqe.training.stream import Stream


def pretrain(
    *,
    dataset: Path,
    held_out: Path,
    generator: Path,
    backbone_folder: Path,
    backbone: BackboneSettings,
    settings: DetectorTraining,
    seed: int,
    job: Job,
) -> None:
    """Each pass reads the shards of the next round."""
    passes = read_rounds(dataset, settings.epochs)

    def build() -> Task:
        detector = Detector(new_backbone(backbone, backbone_folder))
        shares_vocabulary = read_manifest(generator, "generator")["backbone"]["kind"] == "scratch"
        if isinstance(detector.backbone, ScratchBackbone) and shares_vocabulary:
            detector.backbone.inherit_embeddings(read_weights(generator / WEIGHTS)["backbone.embeddings"])
        dev = list(ExampleFile(held_out))
        has_omissions = any(any(example.gap_tags or []) for example in dev)  # substitution alone leaves every gap OK
        levels = [level for level in flatten(dev) if level != "gaps" or has_omissions]
        return detector_task(detector, passes, levels, dev, settings, seed)

    run_stage(build, job, seed, (passes, held_out, generator, backbone_folder, backbone, settings))


def finetune(
    *,
    prepared: Path,
    pretrained: Path | None,
    backbone_folder: Path,
    backbone: BackboneSettings,
    settings: DetectorTraining,
    failures: float,
    seed: int,
    job: Job,
) -> None:
    """Train on whichever labels the training split has. With no `pretrained`, start from the backbone."""
    train, dev = Prepared(prepared).file("train"), Prepared(prepared).file("dev")

    def build() -> Task:
        if pretrained:
            detector = Detector.load(pretrained, backbone_folder)
        else:
            detector = Detector(new_backbone(backbone, backbone_folder))
        levels = ExampleFile(train).labelled_levels()
        passes, augment = [[train]] * (settings.epochs or 1), partial(with_failures, share=failures, seed=seed)
        return detector_task(detector, passes, levels, list(ExampleFile(dev)), settings, seed, augment)

    run_stage(build, job, seed, (train, dev, pretrained, backbone_folder, backbone, settings, failures))


def detector_task(
    detector: Detector,
    passes: Sequence[Sequence[Path]],
    labelled: Sequence[Level],
    dev: list[Example],
    settings: DetectorTraining,
    seed: int,
    augment: Callable[[list[Example]], list[Example]] = list,
) -> Task:
    """`augment` gives the examples to train on, from those that were read."""
    weights: dict[Level, float] = {
        "sentence": settings.score_weight,
        "words": 1.0,
        "gaps": settings.gap_weight,
        "source": settings.source_weight,
    }
    levels = [level for level in labelled if weights[level] and settings.max_steps != 0]
    if not levels and settings.max_steps != 0:
        raise nothing_to_learn()
    detector.mark_trained(levels)
    vocabulary = detector.backbone.vocabulary
    stream = Stream(
        passes=passes,
        encode=lambda examples: encode(augment(examples), vocabulary),
        collate=lambda windows, _: collate_labelled(windows, vocabulary, levels),
        batch_pieces=settings.batch_pieces,
        seed=seed,
    )
    return Task(
        network=detector,
        stream=stream,
        loss_weights=list(weights.values()),
        validate=lambda: validate(detector, dev),
        settings=settings,
    )


def validate(detector: Detector, dev: Sequence[Example]) -> dict[str, float]:
    """Quality is the mean of Pearson and words MCC or, if dev has neither label, of the other MCCs."""
    gold, estimates = flatten(dev), detector.detect(dev)
    if not all(np.isfinite(values).all() for values in estimates.values()):
        return {"quality": math.nan}
    scores = {}
    for level in (level for level in estimates if level in gold):
        if level == "sentence":
            scores["pearson"] = pearson(gold[level], estimates[level]) or 0.0
        else:
            scores[f"{level}_mcc"] = float(threshold_curve(gold[level], estimates[level]).max())
    main = [scores[name] for name in ("pearson", "words_mcc") if name in scores] or list(scores.values())
    return scores | {"quality": sum(main) / max(len(main), 1)}
