"""Which sources a model was trained on. It keeps a hash of each, and no text."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from directqe.data.prepared import Prepared
from directqe.storage import damaged
from directqe.text.words import key_hash, sentence_key

SEEN = "seen.safetensors"


def write_seen(model: Path, prepared: Prepared, start_from: Path | None) -> None:
    """The sources of the rows, labelled or not, and of the parallel text, and those that `start_from` has seen."""
    examples = chain.from_iterable(map(prepared.open, filter(prepared.has, ("train", "parallel", "unlabelled"))))
    own, inherited = _hashes(example.src for example in examples), read_seen(start_from) if start_from else None
    (model / SEEN).write_bytes(save({"sources": np.unique(own) if inherited is None else np.union1d(own, inherited)}))


def read_seen(model: Path) -> np.ndarray | None:
    """None for a model of format 1, which has no record."""
    try:
        return load_file(model / SEEN)["sources"] if (model / SEEN).exists() else None
    except SafetensorError as error:
        raise damaged(model / SEEN, error) from error


def are_seen(sources: Iterable[list[str]], seen: np.ndarray) -> np.ndarray:
    return np.isin(_hashes(sources), seen)


def _hashes(sources: Iterable[list[str]]) -> np.ndarray:
    return np.fromiter((key_hash(sentence_key(words)) for words in sources), np.uint64)
