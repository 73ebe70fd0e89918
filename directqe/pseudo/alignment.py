"""Source tags for pseudo data, from a word aligner of the kind that made WMT's: IBM model 1, near the diagonal."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import torch

from directqe.example import Example
from directqe.models.backbone import read_weights, write_weights
from directqe.text.labels import align

_ITERATIONS = 5
_MOST_LINKS = 2500  # in one pair that is learned from: longer ones cost much and say little
_TENSION = 2  # how strongly a word prefers source words at its own relative place
_PRIOR_COUNT, _PRIOR_WORDS = 0.001, 10_000  # keep a rare source word from claiming every word beside it
_UNSEEN = 1e-6  # the probability of two words that never met


@dataclass
class Aligner:
    words: list[str]  # of both sides, in lower case
    links: np.ndarray  # the sorted keys of all two words that met
    probabilities: np.ndarray  # for each link: of its target word, given its source word

    @classmethod
    def train(cls, pairs: Iterable[Example]) -> Aligner:
        pairs = [pair for pair in pairs if pair.ref and 0 < len(pair.src) * len(pair.ref) <= _MOST_LINKS]
        words = list(dict.fromkeys(word.lower() for pair in pairs for word in (*pair.src, *(pair.ref or []))))
        ids = _numbered(words)
        tables = [_keys(pair, ids) for pair in pairs] or [np.zeros((1, 1), np.int64)]
        links, places = np.unique(np.concatenate([table.ravel() for table in tables]), return_inverse=True)
        nearness = np.concatenate([_nearness(*table.shape).ravel() for table in tables])
        choices = np.concatenate([np.full(len(table), table.shape[1]) for table in tables])  # for each target word
        sources, probabilities = links >> 32, np.ones(len(links))
        for _ in range(_ITERATIONS):
            weights = probabilities[places] * nearness
            weights /= np.add.reduceat(weights, choices.cumsum() - choices).repeat(choices)
            counts = np.bincount(places, weights)
            totals = np.bincount(sources, counts) + _PRIOR_COUNT * _PRIOR_WORDS
            probabilities = (counts + _PRIOR_COUNT) / totals[sources]
        return cls(words, links, probabilities.astype(np.float32))

    def save(self, path: Path) -> None:
        """All but the words."""
        arrays = {"links": self.links, "probabilities": self.probabilities}
        write_weights(path, {name: torch.from_numpy(array) for name, array in arrays.items()})

    @classmethod
    def load(cls, path: Path, words: list[str]) -> Aligner:
        return cls(words, **{name: tensor.numpy() for name, tensor in read_weights(path).items()})

    @cached_property
    def _ids(self) -> dict[str, int]:
        return _numbered(self.words)

    def link_probabilities(self, pair: Example) -> np.ndarray:
        """[reference words, source words]"""
        keys = _keys(pair, self._ids)
        places = np.searchsorted(self.links, keys).clip(max=len(self.links) - 1)
        probabilities: np.ndarray = np.where(self.links[places] == keys, self.probabilities[places], _UNSEEN)
        return probabilities

    def sources(self, pair: Example) -> np.ndarray:
        """For each word of the reference, the place of the source word that it translates."""
        probabilities = self.link_probabilities(pair)
        return np.asarray((probabilities * _nearness(*probabilities.shape)).argmax(1))

    def with_source_tags(self, example: Example) -> Example:
        """A source word is BAD if the MT replaces or lacks a reference word that translates it."""
        mt, ref = example.mt, example.ref or []
        lost = [j for i, j in align(mt, ref) if j is not None and (i is None or mt[i] != ref[j])]
        bad = set(self.sources(example)[lost].tolist())
        return replace(example, source_tags=[place in bad for place in range(len(example.src))])


def _numbered(words: list[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(words, start=1)}  # 0 is any other word


def _keys(pair: Example, ids: dict[str, int]) -> np.ndarray:
    """[reference words, source words], one number for each two words."""
    src, ref = (np.array([ids.get(word.lower(), 0) for word in side]) for side in (pair.src, pair.ref or []))
    return np.asarray(src << 32 | ref[:, None])


@lru_cache(maxsize=4096)
def _nearness(targets: int, sources: int) -> np.ndarray:
    rows, columns = ((np.arange(count) + 0.5) / count for count in (targets, sources))
    return np.asarray(np.exp(-_TENSION * np.abs(rows[:, None] - columns)), np.float32)
