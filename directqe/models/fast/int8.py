"""A BERT encoder quantised to int8, which a CPU multiplies twice as fast as its fastest floats. For prediction alone.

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
from directqe.models.fast.bert import Bert, Layer, Rows, attend
from directqe.models.lora import merge_adapters

# For each linear layer, by name: [3, inputs], the least, mean and greatest value seen in each of its inputs.
Ranges = dict[str, Tensor]

_RANGES = "ranges.safetensors"  # in a member's folder
_SMOOTHQUANT_ALPHA = 0.6  # how much of an input channel's excess range is moved onto its weights
_GELU_ZERO_POINT, _GELU_MINIMUM = 17, -0.17  # after a GELU: the zero point, and the least value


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
def quantize(encoder: Bert, ranges: Ranges) -> None:
    """Any adapters are merged a layer at a time, so that the whole encoder is never copied in floats."""
    for number, layer in enumerate(encoder.layers):
        merge_adapters(layer)
        layer_ranges = {name.partition(".")[2]: seen for name, seen in ranges.items() if name.startswith(f"{number}.")}
        encoder.layers[number] = _Layer(layer, layer_ranges)


class _Layer(nn.Module):
    def __init__(self, layer: Layer, ranges: Ranges) -> None:
        super().__init__()
        parts: Any = dict(layer.named_modules())
        self._heads, self._attention_output, self._output = layer.heads, parts["attention.output"], layer.output
        self._project = _RangedLinear(list(parts["attention.self"].children()), ranges["attention.self.query"])
        self._widen = _RangedLinear([parts["intermediate.dense"]], ranges["intermediate.dense"])
        self._attention_output.dense = _RangedLinear(
            [parts["attention.output.dense"]], ranges["attention.output.dense"]
        )
        self._output.dense = _LinearAfterGelu(parts["output.dense"], ranges["output.dense"])

    def forward(self, vectors: Tensor, rows: Rows) -> Tensor:
        precision = torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
        mixed = attend(self._project(vectors, precision).chunk(3, dim=1), rows, self._heads)
        vectors = self._attention_output(mixed, vectors)
        outputs: Tensor = self._output(self._widen(vectors, activation="gelu"), vectors)
        return outputs


class Weights:
    """Quantised to int8, with a scale for each output, in the order that oneDNN's kernel reads them."""

    def __init__(self, weights: Tensor, typical_input: Tensor) -> None:
        self._scales = weights.abs().amax(1).clamp(min=1e-12) / hardware.largest_int8_weight()
        self._zero_points = torch.zeros(len(weights), dtype=torch.long)
        rounded = (weights / self._scales[:, None]).round_()
        self._is_emulated = not hardware.has_fast_int8(weights.device)  # slow, but it shows what int8 would give
        if self._is_emulated:
            self._packed = rounded * self._scales[:, None]
        else:
            self._packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), [2048, weights.shape[1]])
        self.typical_output = rounded @ typical_input * self._scales  # lets a bias cancel the mean rounding error

    def times(
        self, inputs: Tensor, zero_point: int, bias: Tensor | None, precision: torch.dtype, activation: str
    ) -> Tensor:
        """The inputs are unsigned bytes: oneDNN has no fast kernel for signed ones."""
        if self._is_emulated:
            with torch.autocast("cpu", enabled=False):
                exact = nn.functional.linear(inputs.float() - zero_point, self._packed, bias)
            return (nn.functional.gelu(exact) if activation == "gelu" else exact).to(precision)
        weights, after = (self._packed, self._scales, self._zero_points), (activation, (), "none")
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
            inputs, 1.0, zero_point, *weights, bias, 1.0, 0, precision, *after
        )
        return outputs


class _RangedLinear(nn.Module):
    """Linear layers with one input, statically quantised by SmoothQuant: a few channels are far wider than the rest."""

    def __init__(self, linears: list[nn.Linear], seen: Tensor) -> None:
        super().__init__()
        weights, bias = torch.cat([linear.weight for linear in linears]), torch.cat([linear.bias for linear in linears])
        least, mean, greatest = seen
        span = (greatest - least).clamp(min=0.01)
        step = span**_SMOOTHQUANT_ALPHA / weights.norm(dim=0).clamp(min=1e-6) ** (1 - _SMOOTHQUANT_ALPHA)
        step *= (span / step).max() / 255
        zero_points = ((255 - span / step) / 2 - least / step).round()  # centres each channel's range
        self._scale, self._shift, self._weights = (
            1 / step,
            zero_points + 0.5,
            Weights(weights * step, mean / step + zero_points),
        )
        self._bias = bias + weights @ mean - self._weights.typical_output

    def forward(self, inputs: Tensor, precision: torch.dtype = torch.float32, activation: str = "none") -> Tensor:
        rounded = torch.addcmul(self._shift, inputs, self._scale).clamp_(0, 255).to(torch.uint8)
        return self._weights.times(rounded, 0, self._bias, precision, activation)


class _LinearAfterGelu(nn.Module):
    """Dynamically quantised, with a scale for each subword: here it is a few subwords that are far wider."""

    def __init__(self, linear: nn.Linear, seen: Tensor) -> None:
        super().__init__()
        self._weights, self._shift = Weights(linear.weight, seen[1]), torch.tensor(_GELU_ZERO_POINT + 0.5)
        self._bias = linear(seen[1]) - self._weights.typical_output

    def forward(self, inputs: Tensor) -> Tensor:
        step = (inputs.amax(1, keepdim=True) / (255 - _GELU_ZERO_POINT)).clamp_(
            min=-_GELU_MINIMUM / _GELU_ZERO_POINT
        )  # [N, 1]
        rounded = torch.addcmul(self._shift, inputs, 1 / step, out=inputs).to(torch.uint8)
        outputs = self._weights.times(rounded, _GELU_ZERO_POINT, None, torch.float32, "none")
        return torch.addcmul(self._bias, outputs, step, out=outputs)
