"""The commands that score users' files: their start-up, texts of unusual lengths, and each format as it grows."""

import tempfile
from collections.abc import Sequence
from itertools import batched, cycle, islice
from pathlib import Path
from typing import Any

import typer

from benchmarks.against_openvino import FAST, FULL, TURNS
from benchmarks.machine import save
from benchmarks.mlqe_pe import raw_pairs
from benchmarks.scale import timed
from benchmarks.tools import medians
from directqe.formats.opening import ANNOTATED
from tests.formats import samples
from tests.running import STORED_RUN

TOY_MODEL = STORED_RUN / "results/en-de/model"  # so small that handling the file dominates
Pairs = Sequence[tuple[str, ...]]


def write_table(path: Path, pairs: Pairs) -> Path:
    samples.save(path, [(str(number), *pair) for number, pair in enumerate(pairs)])
    return path


def start_up(folder: Path, pairs: Pairs) -> dict[str, Any]:
    """Ten lines, after a turn that fills the cache."""
    table, figures = write_table(folder / "ten.tsv", pairs[:10]), {}
    for model in (FULL, FAST):
        _, *turns = (timed("predict", model, "--table", table, folder=folder) for _ in range(TURNS + 1))
        figures[model] = medians(turns)
    return figures


def lengths(folder: Path, pairs: Pairs) -> dict[str, Any]:
    """`filter` with the fast model, start-up included, on the same 2,000 sentences cut short, whole and joined."""
    texts = {
        "three_words": [tuple(" ".join(side.split()[:3]) for side in pair) for pair in pairs[:2000]],
        "sentences": pairs[:2000],
        "paragraphs": [tuple(map(" ".join, zip(*run, strict=True))) for run in batched(pairs[:2000], 20, strict=True)],
    }
    return {
        name: {"rows": len(rows)} | _filter(FAST, write_table(folder / f"{name}.tsv", rows))
        for name, rows in texts.items()
    }


def formats(folder: Path, pairs: Pairs, rows: int) -> dict[str, Any]:
    """`predict` writes a copy with the results in it, if the format can hold them."""
    distinct = [(f"{number} {src}", f"{number} {mt}") for number, (src, mt) in enumerate(islice(cycle(pairs), rows))]
    figures = {}
    for ending in samples.ENDINGS:
        table, out = write_table(folder / f"{rows}.{ending}", distinct), ending if ending in ANNOTATED else "jsonl"
        predict = timed("predict", TOY_MODEL, "--table", table, "--out", f"out.{out}", folder=folder)
        figures[ending] = {"predict": predict, "filter": _filter(TOY_MODEL, table)}
    return figures


def _filter(model: str | Path, table: Path) -> dict[str, float]:
    outputs = ["--keep", f"keep{table.suffix}", "--rest", f"rest{table.suffix}"]
    return timed("filter", model, "--table", table, "--share", 0.5, *outputs, folder=table.parent)


def main(mirror: str | None = None, rows: int = 20_000) -> None:
    """The text is MLQE-PE's raw en-de. Each format is timed with --rows, and with a tenth of that."""
    pairs = raw_pairs(mirror, "en-de")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        figures = {"start_up": start_up(folder, pairs), "lengths": lengths(folder, pairs)}
        figures["formats"] = {str(size): formats(folder, pairs, size) for size in (rows // 10, rows)}
    save("commands", figures)


if __name__ == "__main__":
    typer.run(main)
