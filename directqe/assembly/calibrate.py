"""Whether a member may predict in int8, and the ranges that it then needs."""

import logging
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import chain, islice
from typing import cast

import numpy as np
import torch

from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.metrics import pearson
from directqe.models.detector import Detector
from directqe.models.fast.bert import Bert
from directqe.models.fast.int8 import use_int8
from directqe.models.fast.quantization import Ranges, observe, quantize
from directqe.models.lora import merge_adapters
from directqe.targets import TARGETS

log = logging.getLogger(__name__)

_MEASURED, _CHECKED = 64, 256  # sentences
_AGREEMENT = 0.995  # a Pearson of 0.6 with the gold scores then falls by about 0.003 at most
_NEGLIGIBLE = 0.005  # a difference in a score or a probability


def calibration_examples(dev: Sequence[Example], prepared: Prepared) -> list[Example]:
    """Dev, filled up from the training split and then from the parallel text. Labels play no part."""
    others = chain.from_iterable(prepared.open(part) for part in ("train", "parallel") if prepared.has(part))
    examples = (replace(example, mt=example.mt or example.ref or []) for example in chain(dev, others))
    return list(islice((example for example in examples if example.src and example.mt), _MEASURED + _CHECKED))


def calibrate(detector: Detector, examples: Sequence[Example], device: torch.device) -> Ranges | None:
    """Ranges from a part of the examples, if int8 with them agrees with the detector on the rest."""
    merge_adapters(detector.backbone.encoder)  # the ranges are those of the plain linear layers that predict
    measured = min(_MEASURED, (len(examples) + 1) // 2)
    if not examples or not (ranges := measure_ranges(detector, examples[:measured])):
        return None
    shared = {id(part): part for part in (detector.backbone.vocabulary, detector.backbone.embeddings)}
    quantised, checked = deepcopy(detector, shared), examples[measured:] or examples
    encoder = cast(Bert, quantised.backbone.encoder)
    use_int8(encoder, quantize(encoder, ranges))
    rounded, exact = quantised.detect(checked), detector.to(device).detect(checked)
    main = [name for name in exact if name == "words" or TARGETS[name].level == "sentence"]
    agreement = min((_agreement(exact[name], rounded[name]) for name in main), default=0)
    log.info("int8 is %s: its agreement is %.4f", "on" if agreement >= _AGREEMENT else "off", agreement)
    return ranges if agreement >= _AGREEMENT else None


def _agreement(exact: np.ndarray, rounded: np.ndarray) -> float:
    """Their correlation, which says nothing of values that hardly vary, or differ."""
    return 1.0 if np.abs(exact - rounded).max() < _NEGLIGIBLE else pearson(exact, rounded) or 0


def measure_ranges(detector: Detector, dev: Sequence[Example]) -> Ranges | None:
    encoder = detector.backbone.encoder
    return observe(encoder, lambda: detector.detect(dev[:_MEASURED])) if isinstance(encoder, Bert) else None
