"""Mutual information and similarity of hidden states, with intervals from resampling blocks of neighbouring words."""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.stats import entropy

from directqe.evaluation.scores import RESAMPLES
from directqe.studies.findings import Measured

_BLOCKS = 50


def mutual_information(states: np.ndarray, labels: np.ndarray, clusters: int, seed: int) -> Measured:
    """In bits, between the k-means cluster of each of `states` [N, width] and its label.

    Counts in a sparse table show information where there is none, so what shuffled labels show is taken off.
    """
    random, scaled = np.random.default_rng(seed), (states - states.mean(0)) / states.std(0).clip(min=1e-6)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # an empty cluster does no harm
        _, found = kmeans2(scaled, clusters, minit="++", rng=random)
    labels, weights = np.unique(labels, return_inverse=True)[1], _block_weights(seed)
    blocks = np.arange(len(labels)) * _BLOCKS // len(labels)
    by_chance = _information(found, random.permutation(labels), np.ones(len(labels)))
    return _recentred(np.array([_information(found, labels, sample[blocks]) for sample in weights]) - by_chance)


def _information(a: np.ndarray, b: np.ndarray, weights: np.ndarray) -> float:
    of_a, of_b, joint = (np.bincount(labels, weights) for labels in (a, b, a * (b.max() + 1) + b))
    return float(entropy(of_a, base=2) + entropy(of_b, base=2) - entropy(joint[joint > 0], base=2))


def cka(before: np.ndarray, after: np.ndarray, seed: int) -> Measured:
    """Linear centred kernel alignment of two [N, width]: 1 if one is the other turned, scaled or shifted."""
    x, y = (np.array_split(states - states.mean(0), _BLOCKS) for states in (before, after))
    weights = _block_weights(seed)

    def squared_norm(left: list[np.ndarray], right: list[np.ndarray]) -> np.ndarray:
        """Of the covariance, in each sample. It is a sum over blocks, so no sample needs a product of its own."""
        blocks = np.stack([(a.T @ b).ravel() for a, b in zip(left, right, strict=True)])
        return np.asarray((weights @ (blocks @ blocks.T) * weights).sum(1))

    return _recentred(squared_norm(x, y) / np.sqrt(squared_norm(x, x) * squared_norm(y, y)))


def _block_weights(seed: int) -> np.ndarray:
    """[1 + samples, blocks]: how often each block counts, first in the data as it is."""
    samples = np.random.default_rng(seed).multinomial(_BLOCKS, np.full(_BLOCKS, 1 / _BLOCKS), RESAMPLES)
    return np.vstack([np.ones(_BLOCKS), samples])


def _recentred(values: np.ndarray) -> Measured:
    """Repeated rows raise both estimators, so the samples give the interval's shape and not its place."""
    return Measured(np.append(values[0], values[1:] - values[1:].mean() + values[0]))
