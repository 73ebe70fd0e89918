"""`make bench-scale`: time and peak memory as inputs grow tenfold, through the commands that users run."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import typer
import yaml

from benchmarks.machine import save
from directqe.config.loading import WORKFLOW_DIR

DIRECTQE = Path(sys.executable).with_name("directqe")


def write_corpus(path: Path, pairs: int) -> None:
    """The sample's pairs over and over, each made distinct by a number."""
    lines = [
        line for file in sorted(WORKFLOW_DIR.glob("sample/parallel/*")) for line in file.read_text("utf-8").splitlines()
    ]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{number} {line}{number}\n" for number, line in enumerate(islice(cycle(lines), pairs)))


def timed(*arguments: object, folder: Path) -> dict[str, float]:
    start = time.perf_counter()
    with (folder / "command.log").open("w") as log:
        process = subprocess.Popen([DIRECTQE, *map(str, arguments)], cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "command.log").read_text())
    figures = {"seconds": round(time.perf_counter() - start, 2), "peak_mb": round(usage.ru_maxrss / 1024)}
    print(*arguments, figures, file=sys.stderr)
    return figures


def run_stages(folder: Path, pairs: int, target: str, jobs: list[str]) -> dict[str, Any]:
    """Snakemake's own records of `jobs`, whose memory is that of all of a job's processes together."""
    folder.mkdir()
    write_corpus(folder / "corpus.tsv", pairs)
    config = {
        "extends": "offline",
        "results_dir": "results",
        "pairs": [{"name": "en-zh", "parallel": [{"tsv": "corpus.tsv"}]}],
        "prepare": {"max_pairs": None},
        "generator": {"max_steps": 50},
        "pseudo": {"rounds": 1, "shards": 1},
    }
    (folder / "directqe.yaml").write_text(yaml.safe_dump(config))
    timed("run", f"results/en-zh/{target}", folder=folder)
    paths = {job: folder / f"results/en-zh/benchmarks/{job}.tsv" for job in jobs}
    records = {job: next(csv.DictReader(path.read_text().splitlines(), delimiter="\t")) for job, path in paths.items()}
    return {
        job: {"seconds": float(record["s"]), "peak_mb": round(float(record["max_rss"]))}
        for job, record in records.items()
    }


def run_commands(folder: Path, model: Path, lines: int) -> dict[str, Any]:
    for ending in ("src", "mt", "pe"):
        sample = (WORKFLOW_DIR / f"sample/qe/train.{ending}").read_text("utf-8").splitlines(keepends=True)
        (folder / f"x.{ending}").write_text("".join(islice(cycle(sample), lines)), "utf-8")
    commands: list[list[object]] = [
        ["label", "--mt", "x.mt", "--pe", "x.pe", "--out", "x", "--tokenized"],
        ["evaluate", "--gold", "x", "--pred", "x"],
        ["predict", model, "--src", "x.src", "--mt", "x.mt"],
    ]
    return {str(command[0]): timed(*command, folder=folder) for command in commands}


def main(prepare_pairs: int = 3_000_000, stage_pairs: int = 30_000, command_lines: int = 100_000) -> None:
    """Each option is the larger of two sizes. The models are the offline preset's, so that the data dominates."""
    figures: dict[str, Any] = {"prepare": {}, "stages": {}}
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for pairs in (stage_pairs // 10, stage_pairs):
            folder = root / f"stages-{pairs}"
            figures["stages"][pairs] = run_stages(
                folder, pairs, "model/.assembled", ["generate-0-0", "pretrain-tiny-detector"]
            )
            figures["stages"][pairs]["inspect"] = timed("inspect", "results/en-zh/pseudo", folder=folder)
        sizes = (10, command_lines // 10, command_lines)
        figures["commands"] = {lines: run_commands(root, folder / "results/en-zh/model", lines) for lines in sizes}
        figures["help"] = timed("--help", folder=root)
        figures["dry_run_1000_shards"] = timed("run", "-n", "--config", "pseudo={rounds: 10, shards: 100}", folder=root)
        for pairs in (prepare_pairs // 10, prepare_pairs):
            figures["prepare"][pairs] = run_stages(root / f"prepare-{pairs}", pairs, "data", ["prepare"])["prepare"]
    save("scale", figures)


if __name__ == "__main__":
    typer.run(main)
