"""Linear layers made for prediction alone, where a Transformer spends nearly all of its time."""

import torch
from torch import Tensor, nn

from directqe.models import hardware
from directqe.models.lora import swap_layers


class PackedLinear(nn.Module):
    """bf16 weights, laid out once in the order that oneDNN's kernel reads them, and not again for each batch."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach().bfloat16(), 1024)
        self._bias = None if linear.bias is None else linear.bias.detach().float()

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs.bfloat16(), self._weight, self._bias, "none", [], ""
        )
        return outputs


def speed_up(encoder: nn.Module, device: torch.device) -> None:
    """Swap the linear layers of an encoder for bf16 ones, if the device has bf16."""
    if hardware.has_native_bf16(device):
        can_pack = device.type == "cpu" and hardware.has_onednn_operators()
        swap_layers(encoder, nn.Linear, PackedLinear if can_pack else nn.Linear.bfloat16)
