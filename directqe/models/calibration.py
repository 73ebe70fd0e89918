"""Whether a member or a generator may predict in int8, and the ranges that it then needs."""

import logging
from collections.abc import Sequence
from copy import deepcopy
from typing import cast

import numpy as np
import torch

from directqe.example import Example
from directqe.metrics import pearson
from directqe.models.fast.bert import Bert
from directqe.models.fast.int8 import use_int8
from directqe.models.fast.quantization import Ranges, observe, quantize
from directqe.models.lora import merge_adapters
from directqe.models.network import Network

log = logging.getLogger(__name__)

MEASURED = 64  # sentences
_NEGLIGIBLE = 0.005  # a difference in a score or a probability


def calibrate(network: Network, examples: Sequence[Example], device: torch.device) -> Ranges | None:
    """Ranges from a part of the examples, if int8 with them agrees with the network on the rest."""
    merge_adapters(network.backbone.encoder)  # the ranges are those of the plain linear layers that predict
    measured = min(MEASURED, (len(examples) + 1) // 2)
    if not examples or not (ranges := measure_ranges(network, examples[:measured])):
        return None
    shared = {id(part): part for part in (network.backbone.vocabulary, network.backbone.embeddings)}
    quantised, checked = deepcopy(network, shared), examples[measured:] or examples
    encoder = cast(Bert, quantised.backbone.encoder)
    use_int8(encoder, quantize(encoder, ranges))
    rounded, exact = quantised.main_outputs(checked), network.to(device).main_outputs(checked)
    agreement = min((_agreement(exact[name], rounded[name]) for name in exact), default=0)
    agrees = agreement >= network.least_int8_agreement
    log.info("int8 is %s: its agreement is %.4f", "on" if agrees else "off", agreement)
    return ranges if agrees else None


def _agreement(exact: np.ndarray, rounded: np.ndarray) -> float:
    """Their correlation, which says nothing of values that hardly vary, or differ."""
    return 1.0 if np.abs(exact - rounded).max() < _NEGLIGIBLE else pearson(exact, rounded) or 0


def measure_ranges(network: Network, examples: Sequence[Example]) -> Ranges | None:
    encoder = network.backbone.encoder
    return observe(encoder, lambda: network.main_outputs(examples[:MEASURED])) if isinstance(encoder, Bert) else None
