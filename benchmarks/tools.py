"""The tools that a speed benchmark compares, each in a process of its own."""

import json
import os
import subprocess
import sys
from statistics import median
from typing import Any

from benchmarks.worker import Rows
from directqe.machine import cpu_count


class Tool:
    def __init__(self, python: str, module: str, *arguments: str) -> None:
        environment = os.environ | {"OMP_NUM_THREADS": str(cpu_count()), "CUDA_VISIBLE_DEVICES": ""}
        command = [python, "-m", f"benchmarks.{module}", *arguments]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )
        self.module, self.peak_mb = module, 0

    def ask(self, task: str, **options: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"task": task, **options}), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        self.peak_mb = reply["peak_mb"]
        return reply

    def speed(self, task: str, rows: Rows, **options: Any) -> float:
        """Sentences a second."""
        speed: float = round(len(rows) / self.ask(task, rows=rows, **options)["seconds"], 2)
        print(self.module, task, options, speed, file=sys.stderr)
        return speed


def medians(turns: list[dict[str, float]]) -> dict[str, float]:
    return {name: median(turn[name] for turn in turns) for name in turns[0]}
