"""The estimator that both baselines share: a BiLSTM over a predictor's features of each subword."""

import torch
from torch import Tensor, nn


class Estimator(nn.Module):
    """Each direction is an LSTM of its own that meets the padding last, as torch's fast kernels take no lengths."""

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.rightwards, self.leftwards = (nn.LSTM(features, width, batch_first=True) for _ in range(2))

    def forward(self, features: Tensor, attention_mask: Tensor) -> Tensor:
        with torch.autocast(features.device.type, enabled=False):
            rightwards, leftwards = (
                self.rightwards(features.float()),
                self.leftwards(reverse(features.float(), attention_mask)),
            )
        return torch.cat([rightwards[0], reverse(leftwards[0], attention_mask)], dim=2)  # [B, T, 2 * width]


def reverse(vectors: Tensor, attention_mask: Tensor) -> Tensor:
    """Each row of [B, T, width] backwards, with its padding still at the end."""
    places = (
        attention_mask.sum(1, keepdim=True) - 1 - torch.arange(attention_mask.shape[1], device=attention_mask.device)
    ) % attention_mask.shape[1]
    return vectors.gather(1, places[..., None].expand_as(vectors))
