"""Gross failures, which real QE data has too few of to teach: a copy, another sentence, a cut, a loop."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from directqe.data.example import Example
from directqe.text.labels import hter, tag

# Another sentence and a cut are the hard ones to learn, as their words give no sign of them.
_KINDS = {"copy": 1 / 8, "other": 3 / 8, "loop": 1 / 8, "cut": 3 / 8}
_CANDIDATES = 8  # for another sentence


def fail(example: Example, others: Sequence[Example], random: np.random.Generator) -> list[str]:
    """A failed form of the example's MT."""
    mt, other = example.mt, _unrelated(example, others, random)
    stop = max(round(len(mt) * random.uniform(0.25, 0.75)), 1)
    match random.choice(list(_KINDS), p=list(_KINDS.values())):
        case "copy":
            return list(example.src)
        case "other" if other:
            return list(other)
        case "loop":
            loop = mt[max(stop - int(random.integers(1, 5)), 0) : stop]
            return mt[:stop] + loop * int(random.integers(2, 8)) + mt[stop:] * int(random.integers(2))
        case _:
            return mt[:stop]


def _unrelated(example: Example, others: Sequence[Example], random: np.random.Generator) -> list[str]:
    """Another source's translation: fluent if it can be and about as long, so that only meaning gives it away."""
    drawn = (others[row] for row in random.integers(len(others), size=_CANDIDATES))
    texts = (other.ref or other.mt for other in drawn if other.src != example.src)
    return min(texts, key=lambda words: abs(len(words) - len(example.mt)), default=[])


def with_failures(examples: Sequence[Example], share: float, seed: int) -> list[Example]:
    """The examples, and a failed form of a share of them. A failure takes its toll of what the MT had right."""
    random, failures = np.random.default_rng([seed, *(first.id for first in examples[:1])]), []
    for example in (example for example in examples if example.mt and random.random() < share):
        mt = fail(example, examples, random)
        score = None if example.score is None else example.score + (1 - example.score) * hter(mt, example.mt)
        tags, gaps = tag(mt, example.ref) if example.ref else (None, None)
        failures.append(replace(example, mt=mt, score=score, tags=tags, gap_tags=gaps, source_tags=None))
    return [*examples, *failures]
