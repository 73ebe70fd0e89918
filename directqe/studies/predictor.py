"""The stage that pretrains the NMT-based baseline's predictor."""

from pathlib import Path

from directqe.config import PredictorTraining, Scratch
from directqe.models.backbone import new_backbone
from directqe.models.baselines.nmt import NmtBackbone, Predictor
from directqe.models.batches import collate, encode
from directqe.models.generator import encode_references
from directqe.pseudo.dataset import read_rounds
from directqe.training.generator import word_prediction_task
from directqe.training.loop import Task
from directqe.training.stage import Job, run_stage
from directqe.training.stream import Stream


def train_predictor(
    *,
    prepared: Path,
    dataset: Path | None = None,
    held_out: Path | None = None,
    backbone_folder: Path,
    backbone: Scratch,
    settings: PredictorTraining,
    seed: int,
    job: Job,
) -> None:
    """Learn to predict the references or, given a pseudo `dataset` and its `held_out` part, their rewritings."""
    passes = read_rounds(dataset, settings.epochs) if dataset else [[prepared / "parallel.parquet"]] * settings.epochs
    dev = held_out or prepared / "held_out.parquet"

    def build() -> Task:
        own = new_backbone(backbone, backbone_folder)
        assert isinstance(own, NmtBackbone)
        stream = Stream(
            passes=passes,
            encode=lambda pairs: (encode if dataset else encode_references)(pairs, own.vocabulary),
            collate=lambda windows, _: collate(windows, own.vocabulary),
            batch_pieces=settings.batch_pieces,
            seed=seed,
        )
        return word_prediction_task(Predictor(own), stream, dev, settings)

    run_stage(build, job, seed, (passes, dev, backbone_folder, backbone, settings))
