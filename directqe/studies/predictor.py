"""The stage that pretrains the NMT-based baseline's predictor."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor, nn

from directqe.config.settings import PredictorTraining, Scratch
from directqe.data.overlap import without_overlap
from directqe.data.prepared import Prepared
from directqe.models.baselines.nmt import NmtBackbone
from directqe.models.batches import Batch, collate, encode
from directqe.models.detector import Detector
from directqe.models.factory import new_backbone
from directqe.models.generator import encode_references
from directqe.training.detector import Passes
from directqe.training.generator import word_prediction_task
from directqe.training.loop import Task
from directqe.training.stage import Job, run_stage
from directqe.training.stream import Stream


class Predictor(Detector):
    """The baseline while it learns to predict words. What it saves is a detector with no trained head."""

    backbone: NmtBackbone

    def __init__(self, backbone: NmtBackbone) -> None:
        super().__init__(backbone)
        for part in (self.heads, backbone.estimator):
            part.requires_grad_(False)

    def losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        logits = self.backbone.predict(batch).logits
        loss = nn.functional.cross_entropy(logits, batch.ids[batch.in_words], reduction="sum")
        return loss[None], batch.in_words.sum()[None]


def train_predictor(
    *,
    prepared: Path,
    pseudo: Passes,
    held_out: Sequence[Path],
    backbone_folder: Path,
    backbone: Scratch,
    settings: PredictorTraining,
    seed: int,
    job: Job,
) -> None:
    """Learn to predict the references or, given passes over `pseudo` data and its `held_out` part, their rewritings."""
    data = Prepared(prepared)
    passes = pseudo or [[data.file("parallel")]] * settings.epochs
    dev = held_out or [data.file("held_out")]
    excluded = data.excluded_keys()

    def build() -> Task:
        predictor_backbone = new_backbone(backbone, backbone_folder)
        assert isinstance(predictor_backbone, NmtBackbone)
        to_windows = encode if pseudo else encode_references
        stream = Stream(
            passes=passes,
            encode=lambda pairs, _: to_windows(without_overlap(pairs, excluded), predictor_backbone.vocabulary),
            collate=lambda windows, _: collate(windows, predictor_backbone.vocabulary),
            batch_pieces=settings.batch_pieces,
            seed=seed,
        )
        return word_prediction_task(Predictor(predictor_backbone), stream, dev, settings)

    run_stage(build, job, seed, (passes, dev, sorted(excluded), backbone_folder, backbone, settings))
