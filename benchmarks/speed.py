"""`make bench`: directqe beside COMET and OpenVINO, on one encoder, the same sentences and the same threads."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import torch
import typer

from benchmarks.against_openvino import race_openvino
from benchmarks.machine import RESULTS as MEASURED
from benchmarks.machine import matrix_gflops, this_machine
from benchmarks.tools import Tool
from directqe.config.loading import load_config
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.models.batches import encode
from directqe.models.factory import open_backbone
from directqe.models.hardware import has_fast_int8, has_native_bf16
from directqe.storage import read_json, write_json

RESULTS = Path("results/bench")
COMET_PYTHON, OPENVINO_PYTHON = ".venv-comet/bin/python", ".venv-openvino/bin/python"
ENCODER = "FacebookAI/xlm-roberta-base"
ENCODER_WEIGHTS = 12 * 12 * 768**2  # in the matrices of its 12 layers
PARTS = ["openvino", "train", "predict", "generate", "busy"]
SENTENCES = {"train": 512, "predict": 512, "generate": 128}
BUSY_SENTENCES = {"train": 192, "predict": 512}
BATCH_SIZES = {"train": (8, 16, 32), "predict": (4, 8, 16, 32)}


def ours() -> Tool:
    return Tool(sys.executable, "time_directqe", str(RESULTS))


def as_rows(examples: list[Example]) -> list[dict[str, Any]]:
    return [
        {
            "id": example.id,
            "src": " ".join(example.src),
            "mt": " ".join(example.mt),
            "ref": " ".join(example.ref or []),
            "score": example.score,
        }
        for example in examples
    ]


def race(task: str, examples: list[Example], bf16: bool, repeats: int) -> dict[str, Any]:
    rows, us, comet = as_rows(examples), ours(), Tool(COMET_PYTHON, "time_comet", ENCODER)
    by_batch = {size: comet.speed(task, rows[:64], batch=size, bf16=False) for size in BATCH_SIZES[task]}
    batch = max(by_batch, key=lambda size: by_batch[size])
    default = {"bf16": bf16} | ({"int8": has_fast_int8(torch.device("cpu"))} if task == "predict" else {})
    us.speed(task, rows[: 64 * len(by_batch)], **default)  # the warm-up that the search has just given COMET
    turns = [
        (comet.speed(task, rows, batch=batch, bf16=False), us.speed(task, rows, **default)) for _ in range(repeats)
    ]
    theirs, our_speed = (median(speeds) for speeds in zip(*turns, strict=True))
    figures = {"ratio": round(our_speed / theirs, 2), "directqe": our_speed, "comet": theirs, "turns": turns}
    figures |= {"comet_by_batch_size": by_batch, "peak_mb": {"directqe": us.peak_mb, "comet": comet.peak_mb}}
    figures["ratio_in_fp32"] = round(us.speed(task, rows, bf16=False) / theirs, 2)
    if bf16:
        speeds = us.speed(task, rows, bf16=True), comet.speed(task, rows, batch=batch, bf16=True)
        figures["ratio_in_bf16"] = round(speeds[0] / speeds[1], 2)
    if task == "predict":  # COMET spends a subword on the space before most Chinese words, and raw text has none
        raw = [row | {"mt": row["mt"].replace(" ", "")} for row in rows]
        speeds = us.speed(task, raw, **default, tokenized=False), comet.speed(task, raw, batch=batch, bf16=False)
        figures["ratio_on_unspaced_chinese"] = round(speeds[0] / speeds[1], 2)
    operations = (4 if task == "train" else 2) * ENCODER_WEIGHTS * mean_subwords(examples)  # frozen: no third product
    precision = torch.int8 if default.get("int8") else torch.bfloat16 if bf16 else torch.float32
    limit = 1e9 * matrix_gflops(precision) / operations
    return figures | {"sentences": len(rows), "share_of_matrix_limit": round(our_speed / limit, 2)}


def mean_subwords(examples: list[Example]) -> float:
    vocabulary = open_backbone(load_config({}).backbones["xlmr"], RESULTS / "_encoders/xlmr").vocabulary
    return sum(window.length for window in encode(examples, vocabulary)) / len(examples)


def race_generation(examples: list[Example], bf16: bool) -> dict[str, Any]:
    rows, us = as_rows(examples), ours()
    our_speed, plain = us.speed("generate", rows, bf16=bf16), us.speed("generate_plainly", rows, name=ENCODER, batch=16)
    return {"ratio": round(our_speed / plain, 2), "directqe": our_speed, "plain": plain, "sentences": len(rows)}


def busy_shares(task: str, examples: list[Example], bf16: bool, repeats: int) -> dict[str, Any]:
    """Speed beside other programs that never rest, and what watching for them costs on an idle machine."""
    rows, us = as_rows(examples), ours()
    options = {"bf16": bf16} | ({"int8": has_fast_int8(torch.device("cpu"))} if task == "predict" else {})
    us.speed(task, rows[:64], **options)
    cases = {"fixed_threads": (0, True), "idle": (0, False), "beside_1": (1, False), "beside_4": (4, False)}
    turns: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(repeats):
        for name, (processes, fixed_threads) in cases.items():
            with busy_processes(processes):
                turns[name].append(us.speed(task, rows, fixed_threads=fixed_threads, **options))
    speeds = {name: median(case_turns) for name, case_turns in turns.items()}
    return {
        "share": round(speeds["beside_1"] / speeds["idle"], 2),
        "share_beside_4": round(speeds["beside_4"] / speeds["idle"], 2),
        "idle_against_fixed_threads": round(speeds["idle"] / speeds["fixed_threads"], 2),
        "turns": turns,
        "sentences": len(rows),
    }


@contextmanager
def busy_processes(count: int) -> Iterator[None]:
    processes = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


@cache
def training_examples(mirror: str | None) -> list[Example]:
    targets = [RESULTS / "en-zh/data", RESULTS / "_encoders/xlmr"]
    config = ["extends=wmt20-en-zh", f"results_dir={RESULTS}", *([f"mirror={mirror}"] if mirror else [])]
    subprocess.run([sys.executable, "-m", "snakemake", *targets, "--quiet", "all", "--config", *config], check=True)
    return Prepared(RESULTS / "en-zh/data").examples("train")


def measure(part: str, mirror: str | None, repeats: int) -> dict[str, Any]:
    if part == "openvino":
        return race_openvino(mirror, OPENVINO_PYTHON)
    examples, bf16 = training_examples(mirror), has_native_bf16(torch.device("cpu"))
    if part == "busy":
        return {task: busy_shares(task, examples[:count], bf16, repeats) for task, count in BUSY_SENTENCES.items()}
    if part == "generate":
        return race_generation(examples[: SENTENCES[part]], bf16)
    return race(part, examples[: SENTENCES[part]], bf16, repeats)


def main(mirror: str | None = None, repeats: int = 3, only: list[str] = PARTS) -> None:
    """--only, which may be repeated, measures openvino, train, predict, generate or busy, and keeps the rest."""
    path = MEASURED / "speed.json"
    figures = read_json(path) | {part: measure(part, mirror, repeats) | this_machine() for part in only}
    headline = {f"{part}_ratio": figures[part]["ratio"] for part in ("openvino", *SENTENCES)}
    headline["fast_ratio"] = figures["openvino"]["fast_ratio"]
    headline["busy_share"] = min(figures["busy"][task]["share"] for task in BUSY_SENTENCES)
    write_json(path, headline | {part: figures[part] for part in PARTS})
    print(path.read_text())


if __name__ == "__main__":
    typer.run(main)
