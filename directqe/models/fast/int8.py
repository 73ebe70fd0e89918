"""A BERT encoder's layers in int8, which a CPU multiplies twice as fast as its fastest floats. For prediction alone."""

from typing import Any

import torch
from torch import Tensor, nn

from directqe.models import hardware
from directqe.models.fast.bert import Bert, Rows, attend
from directqe.models.fast.quantization import Quantized

_GELU_ZERO_POINT, _GELU_MINIMUM = 17, -0.17  # after a GELU: the zero point, and the least value


def use_int8(encoder: Bert, quantized: Quantized) -> None:
    for number, layer in enumerate(encoder.layers):
        encoder.layers[number] = _Layer(layer, _under(str(number), quantized))


def _under(prefix: str, tensors: Quantized) -> Quantized:
    return {name.partition(".")[2]: tensor for name, tensor in tensors.items() if name.startswith(f"{prefix}.")}


class _Layer(nn.Module):
    def __init__(self, layer: Any, quantized: Quantized) -> None:
        super().__init__()
        self._heads = layer.heads
        self.attention_norm, self.output_norm = layer.attention["output"].LayerNorm, layer.output.LayerNorm
        self._project, self._mix, self._widen = (
            _StaticLinear(**_under(product, quantized)) for product in ("project", "mix", "widen")
        )
        self._narrow = _LinearAfterGelu(**_under("narrow", quantized))

    def forward(self, vectors: Tensor, rows: Rows) -> Tensor:
        precision = torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
        mixed = attend(self._project(vectors, precision).chunk(3, dim=1), rows, self._heads)
        vectors = self.attention_norm(self._mix(mixed).add_(vectors))
        outputs: Tensor = self.output_norm(self._narrow(self._widen(vectors, activation="gelu"), residual=vectors))
        return outputs


class Weights:
    """In int8, with a scale for each output, in the order that oneDNN's kernel reads them."""

    def __init__(self, weights: Tensor, scales: Tensor) -> None:
        self._scales, self._zero_points = scales, torch.zeros(len(weights), dtype=torch.long)
        self._is_emulated = not hardware.has_fast_int8(weights.device)  # slow, but it shows what int8 would give
        if self._is_emulated:
            self._packed = weights * scales[:, None]
        else:
            self._packed = torch.ops.onednn.qlinear_prepack(weights, [2048, weights.shape[1]])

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


class _StaticLinear:
    """Its inputs are quantised by the ranges that were measured."""

    def __init__(
        self, weights: Tensor, scales: Tensor, bias: Tensor, input_scales: Tensor, input_shifts: Tensor
    ) -> None:
        self._weights, self._bias = Weights(weights, scales), bias
        self._input_scales, self._input_shifts = input_scales, input_shifts

    def __call__(self, inputs: Tensor, precision: torch.dtype = torch.float32, activation: str = "none") -> Tensor:
        rounded = _as_bytes(torch.addcmul(self._input_shifts, inputs, self._input_scales).clamp_(0, 255))
        return self._weights.times(rounded, 0, self._bias, precision, activation)


class _LinearAfterGelu:
    """Its inputs are quantised with a scale for each subword, as a few subwords are far wider than the rest."""

    def __init__(self, weights: Tensor, scales: Tensor, bias: Tensor) -> None:
        self._weights, self._bias, self._shift = Weights(weights, scales), bias, torch.tensor(_GELU_ZERO_POINT + 0.5)

    def __call__(self, inputs: Tensor, residual: Tensor) -> Tensor:
        """It writes over both arguments."""
        step = inputs.amax(1, keepdim=True) / (255 - _GELU_ZERO_POINT)  # [N, 1]
        step.clamp_(min=-_GELU_MINIMUM / _GELU_ZERO_POINT)
        rounded = _as_bytes(torch.addcmul(self._shift, inputs, 1 / step, out=inputs))
        outputs = self._weights.times(rounded, _GELU_ZERO_POINT, None, torch.float32, "none")
        return residual.add_(self._bias).addcmul_(outputs, step)


def _as_bytes(values: Tensor) -> Tensor:
    """Rounded down. torch takes three times as long to go straight from floats to unsigned bytes."""
    return values.to(torch.int16).to(torch.uint8)
