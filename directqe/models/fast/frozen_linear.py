"""A frozen linear layer with its adapter, in mixed precision. The weights never change, so they are packed once."""

from typing import Any

import torch
from torch import Tensor

from directqe.models import hardware
from directqe.models.fast.packed_linear import PackedLinear

_LARGEST_BYTE = 126  # bf16's own rounding can add 1


class FrozenLinear:
    """The forward product is in bf16. Where it is faster, the backward one, for the inputs' gradient, is in int8.

    Activations have outliers that int8 can't hold without calibration. Gradients do well with a scale for each subword.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self.product = PackedLinear(weight, bias)
        self._has_int8_backward = hardware.trains_faster_in_int8(weight.device)
        if self._has_int8_backward:
            self._scales = weight.abs().amax(0).clamp(min=1e-12).bfloat16() / _LARGEST_BYTE  # [inputs]
            self._quantised = (weight / self._scales).round().to(torch.int8).T.contiguous().T  # column by column
        else:
            self._transposed = PackedLinear(weight.T, None)

    def __call__(self, inputs: Tensor, lora_a: Tensor, lora_b: Tensor) -> Tensor:
        """[N, outputs] from `inputs` [N, inputs]."""
        operands = (tensor.bfloat16() for tensor in (inputs, lora_a, lora_b))
        outputs: Tensor = _Adapted.apply(self, *operands)
        return outputs

    def input_gradient(self, gradient: Tensor) -> Tensor:
        if not self._has_int8_backward:
            return self._transposed.forward(gradient)
        sizes = gradient.abs()  # [N, outputs]
        peaks = sizes.view(torch.int16).amax(1, keepdim=True).view(torch.bfloat16)  # their bits sort alike, and faster
        scales = peaks.clamp(min=1e-30) / _LARGEST_BYTE
        quantised = torch.div(gradient, scales, out=sizes).round_().to(torch.int8)
        return torch._int_mm(quantised, self._quantised).bfloat16().mul_(scales).mul_(self._scales)


class _Adapted(torch.autograd.Function):
    """The adapter's products are added in place, each while its large operand is still in the cache."""

    @staticmethod
    def forward(context: Any, layer: FrozenLinear, inputs: Tensor, lora_a: Tensor, lora_b: Tensor) -> Tensor:
        low_rank = inputs @ lora_a.T  # [N, rank]
        context.layer = layer
        context.save_for_backward(inputs, low_rank, lora_a, lora_b)
        return layer.product.forward(inputs).addmm_(low_rank, lora_b.T)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor, Tensor]:
        inputs, low_rank, lora_a, lora_b = context.saved_tensors
        of_low_rank, of_lora_b = gradient @ lora_b, gradient.T @ low_rank
        of_inputs = context.layer.input_gradient(gradient).addmm_(of_low_rank, lora_a)
        return None, of_inputs, of_low_rank.T @ inputs, of_lora_b
