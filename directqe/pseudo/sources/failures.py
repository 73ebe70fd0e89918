"""Gross failures, which real QE data has too few of to teach: a copy, another sentence, a cut, a loop."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from directqe.example import Example
from directqe.pseudo.sources.source import Draw, ErrorSource, says_otherwise, with_verdict
from directqe.pseudo.styles import before_final_stop
from directqe.targets import SCORES, TARGETS, with_labels
from directqe.text.labels import hter, tag

# Another sentence and a cut are the hard ones to learn, as their words give no sign of them.
_KINDS = {"copy": 1 / 8, "other": 3 / 8, "loop": 1 / 8, "cut": 3 / 8}
_CANDIDATES = 8  # for another sentence


class GrossFailures(ErrorSource):
    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        random = np.random.default_rng([*draw, pairs[0].id, 1])
        good = [replace(pair, mt=pair.ref or []) for pair in pairs]
        failed = [self.labelled(replace(example, mt=fail(example, good, random))) for example in good]
        if not self.noise.teaches_risk:
            return failed
        return [with_verdict(example, says_otherwise(example.mt, example.ref or [])) for example in failed]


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
            final_stop = mt[max(before_final_stop(mt), stop) :]
            return mt[:stop] + final_stop * int(random.integers(2))


def _unrelated(example: Example, others: Sequence[Example], random: np.random.Generator) -> list[str]:
    """Another source's translation: fluent if it can be and about as long, so that only meaning gives it away."""
    drawn = (others[row] for row in random.integers(len(others), size=_CANDIDATES).tolist())
    texts = (other.ref or other.mt for other in drawn if other.src != example.src)
    return min(texts, key=lambda words: abs(len(words) - len(example.mt)), default=[])


def with_failures(examples: Sequence[Example], share: float, random: np.random.Generator) -> list[Example]:
    """The examples, and a failed form of a share of them."""
    chosen = [example for example in examples if example.mt and random.random() < share]
    return [*examples, *(_failed(example, fail(example, examples, random)) for example in chosen)]


def _failed(example: Example, mt: list[str]) -> Example:
    """A failure takes its toll of what the MT had right. It has only the kinds of label that the example had."""
    toll, labels = hter(mt, example.mt), dict[str, object]()
    for name in SCORES:
        if (score := TARGETS[name].label(example)) is not None:
            labels[name] = score + (1 - score) * toll
    if example.critical is not None:
        labels["critical"] = says_otherwise(mt, example.mt) or example.critical
    if example.ref:
        labels["words"], labels["gaps"] = tag(mt, example.ref)
    return with_labels(replace(example, mt=mt, origin="failures"), labels)
