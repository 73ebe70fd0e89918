"""Dev scores against the number of labelled sentences, with and without pretraining, on WMT20 en-zh."""

import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import typer

from benchmarks.machine import RESULTS, save
from directqe.config.loading import load_config
from directqe.config.settings import Augmentation
from directqe.data.parquet import write_examples
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.machine import cpu_count
from directqe.models import hardware
from directqe.storage import MANIFEST, WEIGHTS
from directqe.studies.findings import Findings, claim, lead, point
from directqe.studies.study import draw
from directqe.studies.trial import Stored, System, Trial
from directqe.training.detector import finetune
from directqe.training.stage import Job

SIZES = (100, 500)
FEWEST_SEEN = 1500  # a small set gets more passes, as two would be a handful of steps
CONFIG = load_config({"extends": "wmt20-en-zh"})
BACKBONE = "xlmr"


def main(results: Path) -> None:
    """RESULTS is the pair's folder from the wmt20-en-zh preset. The members are kept in it, so a run resumes."""
    train, encoder = Prepared(results / "data").examples("train"), results.parent / "_encoders" / BACKBONE
    order, device = np.random.default_rng(CONFIG.seed).permutation(len(train)), hardware.set_up(cpu_count())
    points, claims = [], []
    for size in (*SIZES, len(train)):
        folder = results / "labels" / str(size)
        _prepare(folder, [train[row] for row in sorted(order[:size])], Prepared(results / "data").file("dev"))
        members = {
            "pretrained": results / "members/0" if size == len(train) else folder / "pretrained",
            "not pretrained": folder / "plain",
        }
        for member, start in zip(members.values(), (results / "pretrained" / BACKBONE, None), strict=True):
            if not (member / WEIGHTS).exists():
                _finetune(folder, size, start, encoder, member)
        systems = {name: System((Stored(folder, encoder),)) for name, folder in members.items()}
        trial = Trial(systems, folder, CONFIG.seed, device)
        scores = {name: trial.scores(system) for name, system in trial.systems.items()}
        points += [entry for name, measures in scores.items() for entry in point(name, f"{size:,}", measures)]
        claims.append(claim(f"Pretraining helps with {size:,} labels", lead(" - ".join(scores), *scores.values())))
    findings = Findings("labelled sentences", points, claims)
    (RESULTS / "labels.svg").write_bytes(draw(findings))
    save("labels", asdict(findings))


def _prepare(folder: Path, train: list[Example], dev: Path) -> None:
    """With no test split here, a trial measures on dev."""
    folder.mkdir(parents=True, exist_ok=True)
    write_examples(Prepared(folder).file("train"), train)
    shutil.copy(dev, folder)
    shutil.copy(dev.with_name(MANIFEST), folder)


def _finetune(prepared: Path, size: int, start: Path | None, encoder: Path, out: Path) -> None:
    settings = CONFIG.finetune
    if size in SIZES:
        settings = settings.model_copy(update={"epochs": max(settings.epochs, FEWEST_SEEN // size), "validations": 1})
    finetune(
        train=Prepared(prepared).file("train"),
        dev=[Prepared(prepared).file("dev")],
        weights={},
        start=start,
        backbone_folder=encoder,
        backbone=CONFIG.backbones[BACKBONE],
        settings=settings,
        augmentation=Augmentation(failures=settings.failures),
        seed=CONFIG.seed,
        job=Job(out, threads=cpu_count()),
    )


if __name__ == "__main__":
    typer.run(main)
