"""LoRA (Hu et al., 2022): a frozen encoder that learns through a low-rank adapter beside each linear layer."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from directqe.models.fast.frozen_linear import FrozenLinear
from directqe.models.uninitialised import Uninitialised


class LoraLinear(nn.Module):
    """x Wᵀ + b + x Aᵀ Bᵀ. B starts at zero, so a new adapter changes nothing."""

    def __init__(self, linear: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        bound = 1 / math.sqrt(linear.in_features)
        self.lora_a = nn.Parameter(torch.empty(rank, linear.in_features).uniform_(-bound, bound))
        self.lora_b = nn.Parameter(torch.zeros(linear.out_features, rank))
        self._frozen: FrozenLinear | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if not torch.is_autocast_enabled(inputs.device.type):
            return nn.functional.linear(inputs, self.weight, self.bias) + inputs @ self.lora_a.T @ self.lora_b.T
        self._frozen = self._frozen or FrozenLinear(self.weight, self.bias)
        rows = inputs.reshape(-1, inputs.shape[-1])
        return self._frozen(rows, self.lora_a, self.lora_b).view(*inputs.shape[:-1], -1)

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        with Uninitialised():
            linear = nn.Linear(self.weight.shape[1], len(self.weight))
        linear.weight, linear.bias = nn.Parameter(self.weight.addmm(self.lora_b, self.lora_a)), self.bias
        return linear


def add_adapters(encoder: nn.Module, rank: int) -> None:
    encoder.requires_grad_(False)
    swap_layers(encoder, nn.Linear, lambda linear: LoraLinear(linear, rank))


def merge_adapters(encoder: nn.Module) -> None:
    """Leave plain linear layers, which predict at the speed of an encoder that never had adapters."""
    swap_layers(encoder, LoraLinear, LoraLinear.merged)


def is_adapter(weight_name: str) -> bool:
    return weight_name.endswith((".lora_a", ".lora_b"))


def swap_layers(encoder: nn.Module, kind: type[nn.Module], replacement: Callable[[Any], nn.Module]) -> None:
    for parent in [module for module in encoder.modules() if type(module) is not kind]:
        for name, child in parent.named_children():
            if type(child) is kind:
                setattr(parent, name, replacement(child))
