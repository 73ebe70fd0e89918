"""Whether a member may predict in int8, and the ranges that it then needs."""

import logging
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import torch

from directqe.data.example import Example
from directqe.metrics import pearson
from directqe.models import hardware
from directqe.models.backbone import read_weights, write_weights
from directqe.models.bert import Bert
from directqe.models.detector import Detector
from directqe.models.int8 import Ranges, observe

log = logging.getLogger(__name__)

_RANGES = "ranges.safetensors"
_MEASURED, _CHECKED, _FEWEST_CHECKED = 64, 256, 32  # sentences
_AGREEMENT = 0.995  # a Pearson of 0.6 with the gold scores then falls by about 0.003 at most


def calibrate(detector: Detector, dev: Sequence[Example], device: torch.device) -> Ranges | None:
    """Ranges from a part of dev, if int8 with them agrees with the detector on another part."""
    cpu, checked = torch.device("cpu"), dev[_MEASURED : _MEASURED + _CHECKED]
    if len(checked) < _FEWEST_CHECKED or not hardware.has_fast_int8(cpu):
        return None
    if not (ranges := measure_ranges(detector, dev)):
        return None
    shared = {id(each): each for each in (detector.backbone.vocabulary, detector.backbone.embeddings)}
    rounded = deepcopy(detector, shared).for_prediction(cpu, ranges).detect(checked)
    exact = detector.to(device).detect(checked)
    main = [level for level in exact if level in ("sentence", "words")]
    agreement = min((pearson(exact[level], rounded[level]) or 0 for level in main), default=0)
    log.info("int8 is %s: its agreement is %.4f", "on" if agreement >= _AGREEMENT else "off", agreement)
    return ranges if agreement >= _AGREEMENT else None


def measure_ranges(detector: Detector, dev: Sequence[Example]) -> Ranges | None:
    encoder = detector.backbone.encoder
    return observe(encoder, lambda: detector.detect(dev[:_MEASURED])) if isinstance(encoder, Bert) else None


def write_ranges(member: Path, ranges: Ranges | None) -> None:
    if ranges:
        write_weights(member / _RANGES, ranges)


def read_ranges(member: Path) -> Ranges | None:
    return read_weights(member / _RANGES) if (member / _RANGES).exists() else None
