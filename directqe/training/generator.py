"""The stage that trains the generator on parallel text."""

from collections.abc import Sequence
from pathlib import Path

import torch

from directqe.config.settings import BackboneSettings, GeneratorTraining, Training
from directqe.data.parquet import ExampleFile, read_examples
from directqe.data.prepared import Prepared
from directqe.errors import unexpected
from directqe.models.batches import Batch, group
from directqe.models.factory import new_backbone
from directqe.models.generator import Generator, collate_masked, encode_references
from directqe.models.hardware import mixed_precision
from directqe.models.network import Network
from directqe.training.loop import Task
from directqe.training.stage import Job, run_stage
from directqe.training.stream import Stream

_CANDIDATE_BLOCKS = 500  # a subword that half a million pairs never use is not worth drawing


def train_generator(
    *,
    prepared: Path,
    backbone_folder: Path,
    backbone: BackboneSettings,
    settings: GeneratorTraining,
    seed: int,
    job: Job,
) -> None:
    data = Prepared(prepared)
    parallel, held_out = data.file("parallel"), data.file("held_out")
    target_texts = [data.file(part) for part in ("parallel", "unlabelled") if data.has(part)]

    def build() -> Task:
        pairs = (pair for file in target_texts for pair in ExampleFile(file).spread(_CANDIDATE_BLOCKS))
        words = {word for pair in pairs for word in pair.ref or pair.mt}
        generator = Generator.new(new_backbone(backbone, backbone_folder), words)
        if settings.max_steps == 0 and backbone.kind == "pretrained" and not generator.backbone.initial_weights("head"):
            raise unexpected("generator.max_steps: 0", "an encoder that came with its masked-word head", "one without")
        vocabulary = generator.backbone.vocabulary
        stream = Stream(
            passes=[[parallel]] * settings.epochs,
            encode=lambda pairs, _: encode_references(pairs, vocabulary),
            collate=lambda windows, epoch: collate_masked(windows, vocabulary, settings, (seed, epoch)),
            batch_pieces=settings.batch_pieces,
            seed=seed,
        )
        return word_prediction_task(generator, stream, [held_out], settings)

    run_stage(build, job, seed, (*target_texts, held_out, backbone_folder, backbone, settings))


def word_prediction_task(network: Network, stream: Stream, held_out: Sequence[Path], settings: Training) -> Task:
    """The loss on `held_out` chooses the weights to keep."""
    groups = group(stream.encode(read_examples(held_out), 0), settings.batch_pieces)
    dev = [stream.collate(windows, 0) for windows in groups]
    return Task(
        network=network, stream=stream, loss_weights=[1.0], validate=lambda: validate(network, dev), settings=settings
    )


@torch.no_grad()
def validate(network: Network, batches: list[Batch]) -> dict[str, float]:
    device = network.eval().backbone.flags.device
    with mixed_precision(device):
        sums, counts = zip(*(network.losses(batch.to(device)) for batch in batches), strict=True)
    loss = (torch.cat(sums).sum() / torch.cat(counts).sum().clamp(min=1)).item()
    return {"dev_loss": loss, "quality": -loss}
