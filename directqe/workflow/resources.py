"""Sharing one machine's CPUs and GPUs among jobs, which Snakemake leaves to the workflow."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from directqe.machine import visible_gpus


def heavy_job_threads(cores: int, gpus: int, cpu_threads: int | None) -> int:
    """So many that only as many jobs run at once as there are GPUs for. With no GPU, `cpu_threads` or all."""
    if gpus and (visible := len(visible_gpus())):
        return max(cores // max(visible // gpus, 1), 1)
    return cpu_threads or cores


@contextmanager
def claim_gpus(count: int) -> Iterator[None]:
    """Show this process only `count` GPUs, ones that no other directqe job of this user holds."""
    gpus = visible_gpus()
    with ExitStack() as held:
        if count < len(gpus):
            while len(mine := _lock_some(gpus, count, held)) < count:
                held.close()
                time.sleep(5)
            os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(mine)
        yield


def _lock_some(gpus: list[str], count: int, held: ExitStack) -> list[str]:
    mine: list[str] = []
    for gpu in gpus:
        with suppress(Timeout):
            if len(mine) < count:
                held.enter_context(
                    FileLock(Path(tempfile.gettempdir(), f"directqe-{os.getuid()}-gpu-{gpu}"), timeout=0)
                )
                mine.append(gpu)
    return mine
