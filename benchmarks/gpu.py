"""The shipped model on a GPU, beside a plain transformers loop in bf16 on the same encoder."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
import typer
from transformers import AutoConfig, AutoModelForTokenClassification, PreTrainedTokenizerFast

import directqe
from benchmarks.machine import RESULTS
from benchmarks.mlqe_pe import post_edits
from benchmarks.tools import medians
from directqe.config.loading import load_config
from directqe.data.parquet import write_examples
from directqe.models.detector import Detector
from directqe.prediction.encoder_cache import ready_backbone
from directqe.prediction.locate import find_model, stored_members
from directqe.storage import MANIFEST, read_json, write_json
from directqe.streams import chunks
from directqe.training.checkpoint import Checkpoint
from directqe.training.detector import detector_task
from directqe.training.loop import Trainer
from directqe.training.processes import ProcessGroup
from directqe.training.sampling import Sampling

TURNS = 3
SENTENCES_TO_PREDICT = (64, 256)  # in a plain batch; the faster counts
SENTENCES_TO_TRAIN, SUBWORDS_TO_TRAIN = 64, 4096  # about as many
Pairs = list[tuple[str, str]]


class Plain:
    """What one would first write. Its weights are random, which costs the same."""

    def __init__(self, backbone: Path) -> None:
        config = AutoConfig.for_model(**read_json(backbone / MANIFEST)["encoder"])
        with torch.device("cuda"):
            self.model = AutoModelForTokenClassification.from_config(config)
        self.model.get_input_embeddings().requires_grad_(False)
        self.tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(backbone / "tokenizer.json"), pad_token="[PAD]")
        self.optimizer = torch.optim.AdamW(self.model.parameters(), fused=True)

    def _logits(self, batch: Pairs) -> Any:
        inputs = self.tokenizer(batch, padding=True, return_tensors="pt").to("cuda")
        with torch.autocast("cuda", torch.bfloat16):
            return self.model(**inputs).logits

    @torch.no_grad()
    def predict(self, pairs: Pairs, batch_size: int) -> None:
        self.model.eval()
        for batch in chunks(pairs, batch_size):
            self._logits(batch).softmax(-1)[..., 1].tolist()

    def train(self, pairs: Pairs) -> None:
        self.model.train()
        for batch in chunks(pairs, SENTENCES_TO_TRAIN):
            self._logits(batch).float().log_softmax(-1)[..., 0].mean().neg().backward()
            self.optimizer.step()
            self.optimizer.zero_grad()


def train(detector: Detector, examples: Path) -> None:
    settings = load_config({"finetune": {"validations": 1, "batch_pieces": SUBWORDS_TO_TRAIN}}).finetune
    task = detector_task(detector, [[examples]], ("hter", "words", "gaps"), [], settings, seed=1, sampling=Sampling())
    task.validate = lambda: {"quality": 0.0}
    Trainer(task, Checkpoint(examples.with_suffix(".unused"), "", 60), ProcessGroup(torch.device("cuda"))).train()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def main(mirror: str | None = None) -> None:
    """On MLQE-PE's 7,000 en-de training sentences: medians of alternating turns, after one to warm up."""
    examples = post_edits(mirror, "en-de", "train")
    pairs = [(" ".join(example.src), " ".join(example.mt)) for example in examples]
    (member,) = stored_members(find_model(directqe.DEFAULT_MODEL)[0])
    backbone, model = ready_backbone(member), directqe.load()
    plain, detector = Plain(backbone), Detector.load(member.folder, backbone)
    with tempfile.TemporaryDirectory() as folder:
        write_examples(file := Path(folder, "train.parquet"), examples)
        works: dict[str, Callable[[], object]] = {
            "predict": partial(model.predict, pairs, pair="en-de"),
            "estimate_from_words": partial(model.estimate, examples),
            **{f"plain_predict_{size}": partial(plain.predict, pairs, size) for size in SENTENCES_TO_PREDICT},
            "train": partial(train, detector, file),
            "plain_train": partial(plain.train, pairs),
        }
        _, *turns = ({name: seconds(work) for name, work in works.items()} for _ in range(TURNS + 1))
    speeds = {name: round(len(pairs) / taken) for name, taken in medians(turns).items()}
    figures = {"sentences_per_second": speeds, "gpu": torch.cuda.get_device_name(), "torch": torch.__version__}
    write_json(RESULTS / "gpu.json", figures)
    print(figures)


if __name__ == "__main__":
    typer.run(main)
