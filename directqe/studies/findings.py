"""What a study reports: measurements with intervals, and a verdict on each claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from directqe.evaluation.scores import interval, p_value


@dataclass(frozen=True)
class Measured:
    """A value, then the same in each bootstrap sample. All values of a study share their samples, and so pair up."""

    values: np.ndarray  # NaN where it is undefined

    def __sub__(self, other: Measured) -> Measured:
        return Measured(self.values - other.values)

    def summary(self) -> dict[str, Any]:
        value, *samples = (None if np.isnan(value) else value for value in self.values.tolist())
        return {"value": value, "interval": interval(samples)}

    def p_value(self) -> float | None:
        samples = self.values[1:][~np.isnan(self.values[1:])]
        return p_value(self.values[0], samples) if len(samples) else None


Measures = Mapping[str, Measured]  # by what is measured


def point(series: str, x: str, measures: Measures) -> list[dict[str, Any]]:
    return [{"series": series, "x": x, "measure": name} | measured.summary() for name, measured in measures.items()]


def lead(between: str, ours: Measures, theirs: Measures) -> list[dict[str, Any]]:
    """By how much `ours` is higher, in each measure that both have."""
    differences = {name: ours[name] - theirs[name] for name in ours if name in theirs}
    return [
        {"between": between, "measure": name} | measured.summary() | {"p_value": measured.p_value()}
        for name, measured in differences.items()
    ]


def exact_lead(between: str, measure: str, value: float) -> dict[str, Any]:
    """A difference that is counted, and so owes nothing to chance."""
    return {"between": between, "measure": measure, "value": value, "interval": [value, value], "p_value": None}


def claim(text: str, leads: Sequence[Mapping[str, Any]], *, mostly: bool = False) -> dict[str, Any]:
    """It holds if all of its leads, or `mostly` over half, are surely above 0. It fails if too many are below."""
    bounds = [lead["interval"] for lead in leads if lead["interval"]]
    wins, losses = sum(low > 0 for low, _ in bounds), sum(high < 0 for _, high in bounds)
    needed = len(leads) // 2 + 1 if mostly else len(leads)
    verdict = "holds" if leads and wins >= needed else "fails" if losses > len(leads) - needed else "can't be told"
    return {"claim": text, "verdict": verdict, "leads": list(leads)}


@dataclass
class Findings:
    x: str  # what the points' x stands for
    points: list[dict[str, Any]]
    claims: list[dict[str, Any]]
    notes: dict[str, Any] = field(default_factory=dict)
