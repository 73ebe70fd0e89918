"""The device, the precision and the threads, chosen by what the machine has."""

import ctypes
import logging
import platform
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from directqe.errors import DirectQEError, unexpected
from directqe.machine import visible_gpus

log = logging.getLogger(__name__)


def best_device() -> torch.device:
    return torch.device("cuda", torch.cuda.current_device()) if torch.cuda.is_available() else torch.device("cpu")


def prediction_device() -> torch.device:
    """A workflow's jobs never take Apple's GPU, which they have no way to share out."""
    return torch.device("mps") if torch.backends.mps.is_available() else best_device()


def named_device(name: str | torch.device) -> torch.device:
    """One that works."""
    if not re.fullmatch(r"cpu|mps|cuda(:\d+)?", str(name)):
        raise unexpected("device", "cpu, cuda, mps, or a GPU by its number, such as cuda:1", repr(str(name)))
    if reason := _why_unusable(name):
        raise DirectQEError(f"torch {torch.__version__} can't use the device {name}: {reason}")
    return torch.device(name)


def _why_unusable(device: str | torch.device) -> str | None:
    try:
        torch.ones(1, device=device).add(1).item()
    except (RuntimeError, AssertionError) as error:
        return str(error).splitlines()[0]
    return None


def has_native_bf16(device: torch.device) -> bool:
    """Without it, torch emulates bf16, far more slowly than it runs fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def has_fast_int8(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2")) and has_onednn_operators()


def largest_int8_weight() -> int:
    """Without VNNI, a CPU adds two byte products in 16 bits, which weights of more than 7 bits would overflow."""
    capabilities = torch.cpu.get_capabilities()
    return 127 if capabilities.get("avx512_vnni") or capabilities.get("avx_vnni") else 63


def has_onednn_operators() -> bool:
    """The fast paths call private operators, which a build or a later version of torch may lack."""
    needed = {
        "mkldnn": ("_reorder_linear_weight", "_linear_pointwise"),
        "onednn": ("qlinear_prepack", "qlinear_pointwise"),
    }
    has_all = all(hasattr(getattr(torch.ops, library), name) for library, names in needed.items() for name in names)
    return torch.backends.mkldnn.is_available() and has_all


def trains_faster_in_int8(device: torch.device) -> bool:
    """AVX-512 multiplies bytes twice as fast as bf16. With AMX, products are too quick to pay for the rounding."""
    return has_fast_int8(device) and not torch.cpu.get_capabilities().get("amx_bf16")


def inference_batch_subwords(device: torch.device) -> int:
    """A CPU is fastest with batches that stay in its cache, and a GPU with ones that fill it."""
    return 16384 if device.type == "cuda" else 2048


@contextmanager
def mixed_precision(device: torch.device, allowed: bool = True) -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(torch.autocast(device.type, torch.bfloat16, enabled=allowed and has_native_bf16(device)))
        if device.type == "cpu" and torch.is_grad_enabled():  # the fused kernel's backward pass is slow there
            stack.enter_context(sdpa_kernel(SDPBackend.MATH))
        elif device.type == "cuda":  # not cuDNN's, which plans anew for each of the hundreds of shapes that we have
            stack.enter_context(
                sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH])
            )
        yield


def set_up(threads: int) -> torch.device:
    """Tune this process for a job that has it to itself, and log what the job runs on."""
    torch.set_num_threads(threads)
    keep_freed_memory()
    if visible_gpus() and (reason := _why_unusable("cuda")):  # a job that asked for no GPU sees none
        raise DirectQEError(
            f"This job has a GPU, but torch {torch.__version__} can't use it: {reason}\n"
            "Install a build of torch that fits the GPU's driver, or set `runtime: {gpus: 0}` to run on the CPU."
        )
    device = best_device()
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else f"{threads} CPU threads"
    log.info("running on %s in %s", name, "bf16" if has_native_bf16(device) else "fp32")
    return device


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel when freed, so each step would fault its tensors in anew."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        for parameter in (trim_threshold, mmap_threshold):
            ctypes.CDLL(None).mallopt(parameter, 2**30)
