"""A pair that comes again, as many do in a translation memory or among MT systems, is not scored again."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from directqe.example import Example
from directqe.targets import TARGETS, Flat

_MOST_CHARACTERS = 5_000_000  # of the pairs that are remembered: about 25,000 sentences with their translations
_FEWEST_CHARACTERS = 100  # that a pair counts for, as its bookkeeping takes memory too

_Key = tuple[str, str]


class _Scored(NamedTuple):
    """The estimates of examples that were scored together, and where each example's values start."""

    estimates: Flat
    starts: dict[str, list[int]]

    def values(self, name: str, row: int) -> np.ndarray:
        return self.estimates[name][self.starts[name][row] : self.starts[name][row + 1]]


class WithoutRepeats:
    """Gives what `estimate` gives, and calls it only for the pairs that are not among the latest."""

    def __init__(self, estimate: Callable[[Sequence[Example]], Flat]) -> None:
        self._estimate, self._characters = estimate, 0
        self._known: OrderedDict[_Key, tuple[_Scored, int]] = OrderedDict()

    def __call__(self, examples: Sequence[Example]) -> Flat:
        keys = [(" ".join(example.src), " ".join(example.mt)) for example in examples]
        if new := {key: example for key, example in zip(keys, examples, strict=True) if key not in self._known}:
            self._score(new)
        places = [self._known[key] for key in keys]
        while self._characters > _MOST_CHARACTERS:
            oldest, _ = self._known.popitem(last=False)
            self._characters -= _size(oldest)
        names = places[0][0].estimates
        return {name: np.concatenate([scored.values(name, row) for scored, row in places]) for name in names}

    def _score(self, new: dict[_Key, Example]) -> None:
        examples = list(new.values())
        estimates = self._estimate(examples)
        scored = _Scored(estimates, {name: TARGETS[name].starts(examples).tolist() for name in estimates})
        self._known.update((key, (scored, row)) for row, key in enumerate(new))
        self._characters += sum(map(_size, new))


def _size(key: _Key) -> int:
    return max(sum(map(len, key)), _FEWEST_CHARACTERS)
