"""From a BERT encoder in floats to the bytes and scales that `int8.py` runs.

No scale depends on the batch, so a sentence's result is the same whatever it is batched with.
"""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from directqe.models import hardware
from directqe.models.backbone import read_weights, write_weights
from directqe.models.fast.bert import Bert
from directqe.models.lora import LoraLinear

# For each linear layer, by name: [3, inputs], the least, mean and greatest value seen in each of its inputs.
Ranges = dict[str, Tensor]
Quantized = dict[str, Tensor]  # named as "<layer>.<product>.<part>", such as "0.widen.weights"
Quantizer = Callable[[Bert, Ranges], Quantized]

_RANGES = "ranges.safetensors"  # in a member's folder
_SMOOTHQUANT_ALPHA = 0.6  # how much of an input channel's excess range is moved onto its weights
# A layer's four matrix products, and the linear layers in each, which share their input.
_PRODUCTS = {
    "project": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
}


def write_ranges(member: Path, ranges: Ranges | None) -> None:
    if ranges:
        write_weights(member / _RANGES, ranges)


def read_ranges(member: Path) -> Ranges | None:
    return read_weights(member / _RANGES) if (member / _RANGES).exists() else None


def observe(encoder: Bert, run: Callable[[], object]) -> Ranges:
    """The ranges that the linear layers meet while `run` uses the encoder."""
    seen: dict[str, list[Tensor]] = defaultdict(list)

    def watch(name: str) -> Callable[..., None]:
        return lambda _, x: seen[name].append(torch.stack([x[0].amin(0), x[0].float().mean(0), x[0].amax(0)]).cpu())

    linears = {name: module for name, module in encoder.layers.named_modules() if isinstance(module, nn.Linear)}
    hooks = [linear.register_forward_pre_hook(watch(name)) for name, linear in linears.items()]
    run()
    for hook in hooks:
        hook.remove()
    stacks = {name: torch.stack(batches, dim=1) for name, batches in seen.items()}  # [3, batches, inputs]
    return {name: torch.stack([x[0].amin(0), x[1].mean(0), x[2].amax(0)]) for name, x in stacks.items()}


@torch.no_grad()
def quantize(encoder: Bert, ranges: Ranges) -> Quantized:
    """Any adapters are merged a product at a time, so that the whole encoder is never copied in floats."""
    quantized: Quantized = {}
    for number, layer in enumerate(encoder.layers):
        for product, names in _PRODUCTS.items():
            weights, bias = _joined([layer.get_submodule(name) for name in names])
            method = _for_dynamic_inputs if product == "narrow" else _for_static_inputs
            parts = method(weights, bias, ranges[f"{number}.{names[0]}"])
            quantized |= {f"{number}.{product}.{part}": tensor for part, tensor in parts.items()}
    return quantized


def _joined(linears: list[Any]) -> tuple[Tensor, Tensor]:
    merged = [linear.merged() if isinstance(linear, LoraLinear) else linear for linear in linears]
    return torch.cat([linear.weight for linear in merged]), torch.cat([linear.bias for linear in merged])


def _for_static_inputs(weights: Tensor, bias: Tensor, seen: Tensor) -> dict[str, Tensor]:
    """SmoothQuant, which gives each input channel a step of its own: a few are far wider than the rest."""
    least, mean, greatest = seen
    span = (greatest - least).clamp(min=0.01)
    step = span**_SMOOTHQUANT_ALPHA / weights.norm(dim=0).clamp(min=1e-6) ** (1 - _SMOOTHQUANT_ALPHA)
    step *= (span / step).max() / 255
    zero_points = ((255 - span / step) / 2 - least / step).round()  # centres each channel's range
    parts = _rounded(weights * step, mean / step + zero_points, bias + weights @ mean)
    return parts | {"input_scales": 1 / step, "input_shifts": zero_points + 0.5}


def _for_dynamic_inputs(weights: Tensor, bias: Tensor, seen: Tensor) -> dict[str, Tensor]:
    _, mean, _ = seen
    return _rounded(weights, mean, bias + weights @ mean)


def _rounded(weights: Tensor, mean_input: Tensor, mean_output: Tensor) -> dict[str, Tensor]:
    """With a scale for each output, and a bias that cancels the mean rounding error."""
    scales = weights.abs().amax(1).clamp(min=1e-12) / hardware.largest_int8_weight()
    rounded = (weights / scales[:, None]).round_()
    return {"weights": rounded.to(torch.int8), "scales": scales, "bias": mean_output - rounded @ mean_input * scales}
