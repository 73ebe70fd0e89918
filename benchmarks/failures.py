"""How often a model scores a gross failure worse than the correct translation, on WMT20 en-zh dev as raw text."""

import re
from pathlib import Path

import numpy as np
import typer

import directqe
from benchmarks.machine import save
from benchmarks.mlqe_pe import raw_pairs
from directqe.data.prepared import Prepared
from directqe.models import hardware


def main(models: list[Path], data: Path = Path("results/wmt20-en-zh/en-zh/data"), mirror: str | None = None) -> None:
    """Each of MODELS is an en-zh model, in a folder <run>/en-zh/model. DATA is the wmt20-en-zh preset's."""
    hardware.keep_freed_memory()
    sources = [source for source, _ in raw_pairs(mirror, "en-zh", "dev")]
    correct = [_unspaced(example.ref or []) for example in Prepared(data).examples("dev")]
    failures = {
        "copy": sources,
        "unrelated": [*correct[1:], correct[0]],
        "first_half": [text[: len(text) // 2] for text in correct],
    }
    shares = {}
    for path in models:
        model = directqe.load(path)
        good, *bad = (
            np.array([prediction["score"] for prediction in model.predict(sources, translations)])
            for translations in (correct, *failures.values())
        )
        shares[path.parents[1].name] = {
            kind: (scores > good).mean() for kind, scores in zip(failures, bad, strict=True)
        }
    save("failures", {"share_scored_worse": shares})


def _unspaced(words: list[str]) -> str:
    """Chinese as it is written: a space only between words in Latin letters."""
    return re.sub(r"(?<![!-~]) | (?![!-~])", "", " ".join(words))


if __name__ == "__main__":
    typer.run(main)
