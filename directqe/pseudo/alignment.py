"""Source tags for pseudo data, from a word aligner of the kind that made WMT's: IBM model 1, near the diagonal."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from directqe.data.example import Example
from directqe.text.labels import align

_ITERATIONS = 5
_MOST_LINKS = 2500  # in one pair that is learned from: longer ones cost much and say little
_TENSION = 2  # how strongly a word prefers source words at its own relative place
_PRIOR_COUNT, _PRIOR_WORDS = 0.001, 10_000  # keep a rare source word from claiming every word beside it
_UNSEEN = 1e-6  # the probability of two words that never met


class Aligner:
    def __init__(self, pairs: Iterable[Example]) -> None:
        pairs = [pair for pair in pairs if pair.ref and 0 < len(pair.src) * len(pair.ref) <= _MOST_LINKS]
        words = dict.fromkeys(word.lower() for pair in pairs for word in (*pair.src, *(pair.ref or [])))
        self._ids = {word: number for number, word in enumerate(words, start=1)}  # 0 is any other word
        tables = [self._keys(pair) for pair in pairs] or [np.zeros((1, 1), np.int64)]
        self._known, links = np.unique(np.concatenate([table.ravel() for table in tables]), return_inverse=True)
        nearness = np.concatenate([_nearness(*table.shape).ravel() for table in tables])
        choices = np.concatenate([np.full(len(table), table.shape[1]) for table in tables])  # for each target word
        sources, self._chances = self._known >> 32, np.ones(len(self._known))
        for _ in range(_ITERATIONS):
            weights = self._chances[links] * nearness
            weights /= np.add.reduceat(weights, choices.cumsum() - choices).repeat(choices)
            counts = np.bincount(links, weights)
            totals = np.bincount(sources, counts) + _PRIOR_COUNT * _PRIOR_WORDS
            self._chances = (counts + _PRIOR_COUNT) / totals[sources]

    def sources(self, pair: Example) -> np.ndarray:
        """For each word of the reference, the place of the source word that it translates."""
        keys = self._keys(pair)
        places = np.searchsorted(self._known, keys).clip(max=len(self._known) - 1)
        chances = np.where(self._known[places] == keys, self._chances[places], _UNSEEN)
        return np.asarray((chances * _nearness(*keys.shape)).argmax(1))

    def with_source_tags(self, example: Example) -> Example:
        """A source word is BAD if the MT replaces or lacks a reference word that translates it."""
        mt, ref = example.mt, example.ref or []
        lost = [j for i, j in align(mt, ref) if j is not None and (i is None or mt[i] != ref[j])]
        bad = set(self.sources(example)[lost].tolist())
        return replace(example, source_tags=[place in bad for place in range(len(example.src))])

    def _keys(self, pair: Example) -> np.ndarray:
        """[reference words, source words], one number for each two words."""
        src, ref = (np.array([self._ids.get(word.lower(), 0) for word in side]) for side in (pair.src, pair.ref or []))
        return np.asarray(src << 32 | ref[:, None])


@lru_cache(maxsize=4096)
def _nearness(targets: int, sources: int) -> np.ndarray:
    rows, columns = ((np.arange(count) + 0.5) / count for count in (targets, sources))
    return np.asarray(np.exp(-_TENSION * np.abs(rows[:, None] - columns)), np.float32)
