"""How much faster a distilled model predicts than its teacher, on WMT20 en-zh dev as raw text."""

import statistics
import time
from pathlib import Path

import typer

import directqe
from benchmarks.machine import save
from benchmarks.mlqe_pe import raw_pairs
from directqe.models import hardware

TURNS, SENTENCES, WARM_UP = 3, 256, 32


def main(results: Path, mirror: str | None = None) -> None:
    """RESULTS is the pair's folder from the wmt20-en-zh-best preset. The models take turns; loading is not timed."""
    hardware.keep_freed_memory()
    pairs = raw_pairs(mirror, "en-zh", "dev")[:SENTENCES]
    models = {"teacher": directqe.load(results / "model"), "distilled": directqe.load(results / "distilled/model")}
    for model in models.values():
        list(model.stream(pairs[:WARM_UP]))
    turns: dict[str, list[float]] = {name: [] for name in models}
    for _ in range(TURNS):
        for name, model in models.items():
            start = time.perf_counter()
            list(model.stream(pairs))
            turns[name].append(len(pairs) / (time.perf_counter() - start))
    ratio = statistics.median(turns["distilled"]) / statistics.median(turns["teacher"])
    parameters = {name: model.parameters for name, model in models.items()}
    save("distilled", {"sentences_a_second": turns, "ratio": ratio, "parameters": parameters})


if __name__ == "__main__":
    typer.run(main)
