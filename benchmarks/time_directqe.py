"""Our side of the speed benchmark, through the code that the workflow runs, with the default settings."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import torch

from benchmarks.worker import Rows, Work, serve
from directqe.config.loading import load_config
from directqe.data.parquet import write_examples
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.machine import FIXED_THREADS, cpu_count
from directqe.models import hardware
from directqe.models.backbone import Backbone
from directqe.models.calibration import measure_ranges
from directqe.models.detector import Detector
from directqe.models.factory import new_backbone
from directqe.models.generator import Generator
from directqe.models.lora import merge_adapters
from directqe.prediction.ensemble import Ensemble
from directqe.prediction.model import Model
from directqe.pseudo.alignment import Aligner
from directqe.pseudo.fit import Fitted
from directqe.pseudo.generate import int8_ranges
from directqe.pseudo.sources.edits import GeneratorEdits
from directqe.pseudo.sources.source import Draw
from directqe.training.checkpoint import Checkpoint
from directqe.training.detector import detector_task
from directqe.training.loop import Trainer
from directqe.training.processes import ProcessGroup
from directqe.training.sampling import Sampling
from directqe.training.stream import Position

TARGETS = ("hter", "words", "gaps", "source")
CONFIG = load_config({"finetune": {"validations": 1}})


def _backbone(bf16: bool, fixed_threads: bool = False) -> Backbone:
    os.environ[FIXED_THREADS] = "1" if fixed_threads else ""
    hardware.has_native_bf16 = lambda device: bf16
    return new_backbone(CONFIG.backbones["xlmr"], Path(sys.argv[1], "_encoders/xlmr"))


def _examples(rows: Rows) -> list[Example]:
    train = Prepared(Path(sys.argv[1], "en-zh/data")).examples("train")
    return [train[row["id"]] for row in rows]


def _warmed_up(run: Callable[[Rows], object], rows: Rows) -> Work:
    run(rows[:2])
    return lambda: run(rows)


def train(rows: Rows, bf16: bool, fixed_threads: bool = False) -> Work:
    detector, path = Detector(_backbone(bf16, fixed_threads)), Path(sys.argv[1], "timed.parquet")
    write_examples(path, _examples(rows))
    task = detector_task(detector, [[path]], TARGETS, [], CONFIG.finetune, seed=1, sampling=Sampling())
    task.validate = lambda: {"quality": 0.0}
    trainer = Trainer(task, Checkpoint(path.with_suffix(".unused"), "", 60), ProcessGroup(torch.device("cpu")))
    trainer.update(next(task.stream.steps(Position())), rate=0.0)
    detector.backbone.vocabulary.word.cache_clear()
    return trainer.train


def predict(rows: Rows, bf16: bool, int8: bool = False, tokenized: bool = True, fixed_threads: bool = False) -> Work:
    detector, dev = (
        Detector(_backbone(bf16, fixed_threads), TARGETS),
        Prepared(Path(sys.argv[1], "en-zh/data")).examples("dev"),
    )
    merge_adapters(detector.backbone.encoder)
    detector.for_prediction(torch.device("cpu"), measure_ranges(detector, dev) if int8 else None)
    ensemble = Ensemble({name: [1.0] for name in TARGETS}, dict.fromkeys(TARGETS[1:], 0.5))
    model = Model(("en", "zh"), [detector], ensemble, "hter", 0)
    return _warmed_up(
        lambda rows: model.predict([row["src"] for row in rows], [row["mt"] for row in rows], tokenized=tokenized), rows
    )


def generate(rows: Rows, bf16: bool) -> Work:
    parallel = Prepared(Path(sys.argv[1], "en-zh/data")).examples("parallel")
    words = sorted({word for pair in parallel for word in pair.ref or []})
    generator = Generator.new(_backbone(bf16), words)
    generator.for_prediction(cpu := torch.device("cpu"), int8_ranges(generator, parallel, cpu))
    edits = CONFIG.pseudo.edits.model_copy(update={"flawless": 0})  # so that none skips the model
    fitted = Fitted(edits, words, Aligner.train(parallel), ["en", "zh"], parallel)
    rewrite = GeneratorEdits(CONFIG.pseudo.noise, fitted, generator)
    pairs = _examples(rows)
    rewrite(pairs[:2], Draw(1, 0, 0))  # builds the lexicon
    generator.backbone.vocabulary.word.cache_clear()
    return _warmed_up(lambda rows: rewrite(pairs[: len(rows)], Draw(1, 0, 0)), rows)


def generate_plainly(rows: Rows, name: str, batch: int) -> Work:
    """What one would first write with transformers: fp32, and the whole output layer at every place."""
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    model, tokenizer = AutoModelForMaskedLM.from_pretrained(name).eval(), AutoTokenizer.from_pretrained(name)

    @torch.no_grad()
    def run(rows: Rows) -> None:
        for start in range(0, len(rows), batch):
            part = rows[start : start + batch]
            inputs = tokenizer(
                [row["src"] for row in part], [row["ref"] for row in part], padding=True, return_tensors="pt"
            )
            in_target = torch.tensor([[side == 1 for side in inputs.sequence_ids(i)] for i in range(len(part))])
            hidden = in_target & (torch.rand(in_target.shape) < CONFIG.pseudo.edits.rate)
            inputs["input_ids"][hidden] = tokenizer.mask_token_id
            top = model(**inputs).logits[hidden].topk(CONFIG.pseudo.top_k).indices
            inputs["input_ids"][hidden] = top.gather(1, torch.randint(top.shape[1], (len(top), 1)))[:, 0]
            tokenizer.batch_decode(inputs["input_ids"])

    return _warmed_up(run, rows)


if __name__ == "__main__":
    hardware.set_up(cpu_count())
    serve({task.__name__: task for task in (train, predict, generate, generate_plainly)})
