"""Labelled sentences joined into paragraphs. QE data is sentences, and users' segments are often longer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from directqe.example import Example
from directqe.targets import TARGETS, Target, labelled_targets, with_labels

_MOST_SENTENCES = 5


def with_paragraphs(examples: Sequence[Example], share: float, random: np.random.Generator) -> list[Example]:
    """A share of the examples are joined to others that have the same dataset and the same kinds of label."""
    result, alike = [], defaultdict(list)
    for example in (examples[row] for row in random.permutation(len(examples)).tolist()):
        if example.src and example.mt and random.random() < share:
            alike[example.dataset, frozenset(labelled_targets(example))].append(example)
        else:
            result.append(example)
    for waiting in alike.values():
        while waiting:
            count = random.integers(2, _MOST_SENTENCES + 1)
            result.append(_joined(waiting[-count:]))
            del waiting[-count:]
    return result


def _joined(sentences: Sequence[Example]) -> Example:
    src = [word for sentence in sentences for word in sentence.src]
    mt = [word for sentence in sentences for word in sentence.mt]
    labels = {name: _joined_label(TARGETS[name], sentences) for name in labelled_targets(sentences[0])}
    return with_labels(replace(sentences[0], src=src, mt=mt, ref=None), labels)


def _joined_label(target: Target, sentences: Sequence[Example]) -> Any:
    labels = list(map(target.label, sentences))
    if target.level == "sentence" and target.classes:
        return max(labels)
    if target.level == "sentence":
        return float(np.average(labels, weights=[len(sentence.mt) for sentence in sentences]))
    if target.level == "gaps":  # one sentence's last gap is the next one's first
        gaps = [False]
        for first, *rest in labels:
            gaps[-1:] = [max(gaps[-1], first), *rest]
        return gaps
    return list(chain.from_iterable(labels))
