"""Gross failures, which real QE data has too few of to teach: a copy, another sentence, a cut, a loop."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from directqe.data.example import Example
from directqe.text.labels import hter, tag


def fail(example: Example, others: Sequence[Example], random: np.random.Generator) -> list[str]:
    """A failed form of the example's MT."""
    mt, other = example.mt, others[int(random.integers(len(others)))]
    stop = max(round(len(mt) * random.uniform(0.25, 0.75)), 1)
    match random.integers(5):
        case 0:
            return list(example.src)
        case 1:
            return list(other.ref or other.mt)  # fluent if it can be, so that only the source gives it away
        case 2:
            loop = mt[max(stop - int(random.integers(1, 5)), 0) : stop]
            return mt[:stop] + loop * int(random.integers(2, 8)) + mt[stop:] * int(random.integers(2))
        case _:  # twice as often as the rest, as the words that remain give no sign of it
            return mt[:stop]


def with_failures(examples: Sequence[Example], share: float, seed: int) -> list[Example]:
    """The examples, and a failed form of a share of them. A failure takes its toll of what the MT had right."""
    random, failures = np.random.default_rng([seed, *(each.id for each in examples[:1])]), []
    for example in (each for each in examples if each.mt and random.random() < share):
        mt = fail(example, examples, random)
        score = None if example.score is None else example.score + (1 - example.score) * hter(mt, example.mt)
        tags, gaps = tag(mt, example.ref) if example.ref else (None, None)
        failures.append(replace(example, mt=mt, score=score, tags=tags, gap_tags=gaps, source_tags=None))
    return [*examples, *failures]
