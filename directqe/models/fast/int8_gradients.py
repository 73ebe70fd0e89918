"""Linear layers whose two backward products, two thirds of their cost in training, run in 8-bit integers.

The forward product stays in bf16: rounding it too puts the gradients a third out, where this puts them a tenth.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from directqe.models import hardware

_LARGEST_BYTE = 126  # bf16's own rounding can add 1
_ALL_BUT_THE_SIGN = 0x7FFF


def project(inputs: Tensor, *layers: nn.Module) -> Sequence[Tensor]:
    """The output of each of some linear layers of one size, for the same `inputs` [N, inputs]."""
    if not (torch.is_grad_enabled() and torch.is_autocast_enabled("cpu") and hardware.trains_faster_in_int8()):
        return [layer(inputs) for layer in layers]
    linears: Any = layers
    bias = torch.cat([linear.bias for linear in linears])
    outputs: Tensor = _Linears.apply(inputs, bias, *(linear.weight for linear in linears))  # type: ignore[no-untyped-call]
    return outputs.chunk(len(layers), dim=1) if len(layers) > 1 else [outputs]


class _Linears(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, bias: Tensor, *parts: Tensor) -> Tensor:
        inputs = inputs.bfloat16()
        weights = inputs.new_empty(len(bias), inputs.shape[1])  # [outputs, inputs]
        torch._foreach_copy_(weights.chunk(len(parts)), parts)
        context.parts = len(parts)
        context.save_for_backward(inputs, *_rounded(weights, along=0))
        return nn.functional.linear(inputs, weights, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, ...]:
        inputs, weights, weight_steps = context.saved_tensors
        rounded, steps = _rounded(gradient, along=1)
        of_inputs = _times(rounded, weights).mul_(steps).mul_(weight_steps)
        # This product adds up over subwords, so each subword's step has to move into the other factor.
        inputs, input_steps = _rounded(inputs * steps.bfloat16(), along=0)
        of_weights = _times(rounded.T, inputs).mul_(input_steps)
        return of_inputs, gradient.sum(0), *of_weights.chunk(context.parts)


def _rounded(values: Tensor, along: int) -> tuple[Tensor, Tensor]:
    """bf16 values as bytes, and what a byte's 1 is worth, which is the same all `along` one dimension."""
    sizes = values.view(torch.int16) & _ALL_BUT_THE_SIGN  # they sort as floats do, and several times faster
    scales = _LARGEST_BYTE / sizes.amax(along, keepdim=True).view(torch.bfloat16).clamp(min=1e-30)
    return torch.mul(values, scales, out=sizes.view(torch.bfloat16)).round_().to(torch.int8), 1 / scales.float()


def _times(left: Tensor, right: Tensor) -> Tensor:
    product = torch._int_mm(left, right)
    return product.view(torch.float32).copy_(product)  # in place, while it is still in the cache
