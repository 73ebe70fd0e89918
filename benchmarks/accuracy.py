"""What the fast defaults and raw text cost a trained WMT20 en-zh model, on dev."""

from pathlib import Path

import numpy as np
import typer

import directqe
from benchmarks.machine import save
from benchmarks.mlqe_pe import raw_pairs
from directqe.data.prepared import Prepared
from directqe.metrics import pearson
from directqe.models import hardware
from directqe.targets import flatten
from directqe.training.validation import validate


def main(results: Path, mirror: str | None = None, alone: int = 200) -> None:
    """RESULTS is the pair's folder from the wmt20-en-zh preset."""
    hardware.keep_freed_memory()
    dev, model = Prepared(results / "data").examples("dev"), directqe.load(results / "model")
    raw = raw_pairs(mirror, "en-zh", "dev")
    scores = np.array([prediction["score"] for prediction in model.stream(raw)])
    singly = np.array([next(model.stream([pair]))["score"] for pair in raw[:alone]])
    figures = {
        "default": validate(model.members[0], dev),
        "raw_text_pearson": pearson(flatten(dev)["hter"], scores),
        "largest_change_with_batch_mates": round(float(np.abs(scores[:alone] - singly).max()), 6),
    }
    hardware.has_native_bf16 = hardware.has_fast_int8 = lambda device: False
    save("accuracy", figures | {"fp32": validate(directqe.load(results / "model").members[0], dev)})


if __name__ == "__main__":
    typer.run(main)
