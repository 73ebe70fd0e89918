"""The machine that a benchmark ran on, and where its figures go."""

import platform
import time
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import torch

from directqe.machine import cpu_count
from directqe.models.fast.int8 import Weights
from directqe.models.hardware import has_native_bf16
from directqe.storage import write_json

RESULTS = Path(__file__).with_name("results")


def save(name: str, figures: dict[str, Any]) -> None:
    path = RESULTS / f"{name}.json"
    write_json(path, figures | this_machine())
    print(path.read_text())


def this_machine() -> dict[str, Any]:
    capabilities = torch.cpu.get_capabilities()
    hardware = {
        "cpu": capabilities.get("cpu_name", platform.machine()),
        "features": [
            feature
            for feature in ("avx2", "avx512_f", "avx512_vnni", "avx512_bf16", "amx_bf16")
            if capabilities.get(feature)
        ],
        "threads": cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "torch": torch.__version__,
    }
    return {"native_bf16": has_native_bf16(torch.device("cpu")), "hardware": hardware}


def matrix_gflops(dtype: torch.dtype) -> float:
    """The best speed that torch shows on large matrix products."""
    a, b = torch.randn(2048, 3072).to(dtype), torch.randn(768, 3072).to(dtype)
    product = partial(torch.mm, a, b.T)
    if dtype == torch.int8:
        product = partial(Weights(b, torch.ones(768)).times, a.to(torch.uint8), 0, None, torch.float32, "none")
    times = []
    for _ in range(20):
        start = time.perf_counter()
        product()
        times.append(time.perf_counter() - start)
    return 2 * a.numel() * len(b) / min(times) / 1e9
