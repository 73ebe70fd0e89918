"""A frozen linear layer in mixed precision. Its weights never change, so they are converted and packed once."""

from typing import Any

import torch
from torch import Tensor, nn

from directqe.models import hardware

_LARGEST_BYTE = 126  # bf16's own rounding can add 1


class FrozenLinear:
    """The forward product is in bf16. Where it is faster, the backward one, for the inputs' gradient, is in int8.

    Activations have outliers that int8 can't hold without calibration. Gradients do well with a scale for each subword.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self.weight, self.bias = weight.bfloat16(), None if bias is None else bias.bfloat16()
        self._has_int8_backward = hardware.trains_faster_in_int8(weight.device)
        if self._has_int8_backward:
            scales = weight.abs().amax(0).clamp(min=1e-12).bfloat16() / _LARGEST_BYTE  # [inputs]
            self.scales, self.quantised = scales, (weight / scales).round().to(torch.int8).T.contiguous().T

    def __call__(self, inputs: Tensor) -> Tensor:
        if self._has_int8_backward and inputs.requires_grad:
            outputs: Tensor = _Int8Backward.apply(inputs, self)  # type: ignore[no-untyped-call]
            return outputs
        return nn.functional.linear(inputs, self.weight, self.bias)


class _Int8Backward(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: FrozenLinear) -> Tensor:
        context.layer = layer
        return nn.functional.linear(inputs, layer.weight, layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        scaled = gradient.abs()  # [N, outputs]
        peaks = scaled.view(torch.int16).amax(1, keepdim=True).view(torch.bfloat16)  # their bits sort alike, and faster
        scales = peaks.clamp(min=1e-30) / _LARGEST_BYTE
        quantised = torch.div(gradient, scales, out=scaled).round_().to(torch.int8)
        product = torch._int_mm(quantised, context.layer.quantised).bfloat16()  # [N, inputs]
        return product.mul_(scales).mul_(context.layer.scales), None
