"""Linear layers whose weights no longer change, where a Transformer spends nearly all of its time."""

import torch
from torch import Tensor, nn

from directqe.models import hardware


class PackedLinear(nn.Module):
    """bf16 weights. On a CPU they are laid out for oneDNN's kernel once, and not again for each batch."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        weight = weight.detach().bfloat16().contiguous()
        if weight.is_cpu and hardware.has_onednn_operators():
            weight = torch.ops.mkldnn._reorder_linear_weight(weight, 1024)
        self._weight = weight
        self._bias = None if bias is None else bias.detach().to(torch.float32 if weight.is_mkldnn else torch.bfloat16)

    def forward(self, inputs: Tensor) -> Tensor:
        if not self._weight.is_mkldnn:
            return nn.functional.linear(inputs.bfloat16(), self._weight, self._bias)
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs.bfloat16(), self._weight, self._bias, "none", [], ""
        )
        return outputs
