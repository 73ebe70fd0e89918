"""The targets: each kind of label that an example may have, and that a detector has a head for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, Literal

import numpy as np

from directqe.example import Example

Level = Literal["sentence", "words", "gaps", "source"]  # what has one label: the sentence, each MT word, ...
Flat = dict[str, np.ndarray]  # by target: a corpus's labels or estimates, its sentences end to end


@dataclass(frozen=True)
class Target:
    """A head gives a value from 0 to 1 for each label.

    With no `classes` that value is a score, learned by squared error and judged by correlations. Otherwise it is
    learned by cross-entropy, decoded by a threshold below each class but the first, and judged by MCC and F1.
    """

    name: str
    level: Level
    field: str  # of `Example`, and the column in Parquet
    classes: tuple[str, ...] = ()  # from good to bad; their values are evenly spaced from 0 to 1
    first_bias: float = 0.0  # of its head's logit

    @property
    def class_values(self) -> dict[str, float]:
        if len(self.classes) == 2:
            return dict(zip(self.classes, (False, True), strict=True))
        return {name: place / (len(self.classes) - 1) for place, name in enumerate(self.classes)}

    @property
    def cuts(self) -> dict[str, float]:
        """By the name of each threshold, the value of the class that starts there."""
        if len(self.classes) == 2:
            return {self.name: 1.0}
        return {f"{self.name}_{name}": value for name, value in self.class_values.items() if value}

    def decode(self, estimates: np.ndarray, thresholds: Mapping[str, float]) -> np.ndarray:
        """Scores as they are, and else the value of the worst class whose threshold is reached."""
        if not self.classes:
            return estimates
        return np.asarray(np.max([value * (estimates >= thresholds[cut]) for cut, value in self.cuts.items()], axis=0))

    def label(self, example: Example) -> Any:
        return getattr(example, self.field)

    def count(self, example: Example) -> int:
        """How many labels the example has, once it is labelled."""
        if self.level == "sentence":
            return 1
        return len(example.src) if self.level == "source" else len(example.mt) + (self.level == "gaps")

    def starts(self, examples: Sequence[Example]) -> np.ndarray:
        """Where each example's labels start when all lie end to end, and where the last one's end."""
        return np.cumsum([0, *map(self.count, examples)])

    def split(self, flat: np.ndarray, examples: Sequence[Example]) -> list[Any]:
        """Each example's label, from all of them end to end."""
        values: list[Any] = flat.tolist()
        if self.level == "sentence":
            return values
        return [values[start:stop] for start, stop in pairwise(self.starts(examples).tolist())]

    def values(self, example: Example) -> list[float | None]:
        """The example's labels, with None for each that is missing."""
        if (label := self.label(example)) is None:
            return [None] * self.count(example)
        return [label] if self.level == "sentence" else label


_TAGS = ("OK", "BAD")
TARGETS = {
    target.name: target
    for target in (
        Target("hter", "sentence", "score"),
        Target("da", "sentence", "da"),  # direct assessment
        Target("mqm", "sentence", "mqm"),
        Target("critical", "sentence", "critical", ("NOT", "ERR"), first_bias=-1.5),  # the meaning is seriously wrong
        Target("words", "words", "tags", _TAGS),
        Target("gaps", "gaps", "gap_tags", _TAGS, first_bias=-1.5),
        Target("source", "source", "source_tags", _TAGS),
        Target("severity", "words", "severity", ("minor", "major", "critical"), first_bias=-1.0),  # of BAD words
    )
}
SCORES = [name for name, target in TARGETS.items() if not target.classes]
SEVERITY = TARGETS["severity"]


def labelled_targets(example: Example) -> set[str]:
    return {name for name, target in TARGETS.items() if target.label(example) is not None}


def flatten(examples: Sequence[Example]) -> Flat:
    """The labels of each target that any example has, with NaN where an example lacks them."""
    return {
        name: np.array(list(chain.from_iterable(map(target.values, examples))), float)
        for name, target in TARGETS.items()
        if any(target.label(example) is not None for example in examples)
    }


def by_sentence(examples: Sequence[Example], flat: Flat) -> Iterator[dict[str, Any]]:
    """Undo `flatten`: each example's values, by target."""
    labels = {name: TARGETS[name].split(values, examples) for name, values in flat.items()}
    for index in range(len(examples)):
        yield {name: values[index] for name, values in labels.items()}


def with_labels(example: Example, labels: Mapping[str, Any], replacing: Iterable[str] = TARGETS) -> Example:
    """A copy in which each target of `replacing` has its value in `labels`, or none."""
    fields: dict[str, Any] = {TARGETS[name].field: labels.get(name) for name in replacing}
    return replace(example, **fields)


def relabel(examples: Sequence[Example], flat: Flat, replacing: Iterable[str] = TARGETS) -> Iterator[Example]:
    """The examples with a model's values in place of their labels."""
    for example, labels in zip(examples, by_sentence(examples, flat), strict=True):
        yield with_labels(example, labels, replacing)


def with_main_score(example: Example, main_score: str | None) -> Example:
    """For files and pages that show one score: the example with a model's main score, if it has that, as `score`."""
    scores = (TARGETS[name].label(example) for name in (main_score or "hter", *SCORES))
    return replace(example, score=next((score for score in scores if score is not None), None))
