"""The encoders of the shipped models, downloaded and quantised on first use and then kept on disk."""

import logging
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock

from directqe import __version__
from directqe.errors import DirectQEError
from directqe.models.backbone import read_weights, write_weights
from directqe.models.fast.bert import Bert
from directqe.models.fast.quantization import Quantized, Quantizer, Ranges, quantize
from directqe.models.hardware import largest_int8_weight
from directqe.prediction.locate import StoredMember
from directqe.storage import atomic, fingerprint

log = logging.getLogger(__name__)


def ready_backbone(member: StoredMember) -> Path:
    folder, settings = member.backbone_folder, member.settings
    if member.is_shipped and settings.kind == "pretrained" and not folder.exists():
        from directqe.models.importing import import_encoder  # transformers takes seconds to import

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():  # another process may have held the lock
                log.info("Fetching the encoder %s, this once, into %s", settings.name, folder)
                import_encoder(name=settings.name, revision=settings.revision, out=folder)
    return folder


def quantizer(member: StoredMember) -> Quantizer:
    """A user's own model is not cached, as it may be private, and there may be any number of them."""
    return partial(_quantize_once, member) if member.is_shipped else quantize


def _quantize_once(member: StoredMember, encoder: Bert, ranges: Ranges) -> Quantized:
    key = fingerprint(member.folder, largest_int8_weight(), __version__)[:16]
    file = member.backbone_folder.with_name(f"int8-{key}.safetensors")
    if file.exists():
        return read_weights(file)
    quantized = quantize(encoder, ranges)
    # The cache may be read-only or full, or another process may be writing the same file.
    with suppress(OSError, DirectQEError), FileLock(file.with_suffix(".lock"), timeout=0), atomic(file) as draft:
        write_weights(draft, quantized)
    return quantized
