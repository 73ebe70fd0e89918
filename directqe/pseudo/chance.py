"""Seeded choices among Python objects, which numpy's own `choice` would turn into arrays."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

Random = np.random.Generator


def pick[Item](items: Sequence[Item], random: Random) -> Item:
    return items[int(random.integers(len(items)))]


def in_drawn_order[Item](weights: Mapping[Item, float], random: Random) -> Iterator[Item]:
    """A weighted draw without replacement, to take the first that serves."""
    return iter(sorted(weights, key=lambda item: random.exponential() / weights[item]))
