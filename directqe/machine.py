"""What this machine has, as far as that can be told without torch."""

import math
import os
from contextlib import suppress
from pathlib import Path

FIXED_THREADS = "DIRECTQE_FIXED_THREADS"  # when set, a busy machine does not lower the number of threads


def own_cpus() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(os.cpu_count() or 1))


def cpu_count() -> int:
    """A container may see all of its host's CPUs, and have the time of only a few."""
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(len(own_cpus()), math.ceil(quota / period))
    return len(own_cpus())


def visible_gpus() -> list[str]:
    if (listed := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [gpu for gpu in listed.split(",") if gpu not in ("", "-1")]
    return [str(number) for number, _ in enumerate(Path("/dev").glob("nvidia[0-9]*"))]
