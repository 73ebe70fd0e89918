"""The threshold at which a model's risk makes a translation critical."""

import math
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from directqe.data.prepared import Prepared
from directqe.example import Example

_PASSED = 0.95  # of right translations, at the least
_MOST_EXAMPLES = 500


def right_translations(dev: Sequence[Example], prepared: Prepared) -> list[Example]:
    """The post-edits of dev and the held-out parallel pairs, on which nothing was trained."""
    pairs = chain((example for example in dev if not example.origin), prepared.open("held_out"))
    return list(islice((Example(src=pair.src, mt=pair.ref) for pair in pairs if pair.ref), _MOST_EXAMPLES))


def can_choose_threshold(dev: Sequence[Example]) -> bool:
    """Whether dev has real labels. With none, a model keeps the threshold of the one that it started from."""
    return any(example.critical is not None and not example.origin for example in dev)


def risk_threshold(fitted: float, right_risks: np.ndarray) -> float:
    """`fitted` is dev's. Pseudo data is half critical, so a threshold from it alone would flag too much."""
    least = np.quantile(right_risks, _PASSED, method="higher") if len(right_risks) else 0
    return max(fitted, min(math.floor(least * 1000 + 1) / 1000, 1.0))
