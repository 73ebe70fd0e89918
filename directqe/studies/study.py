"""The study stage: one study's findings, as JSON and as a figure."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np

from directqe.models.hardware import set_up
from directqe.report.figures import as_svg, panels
from directqe.storage import atomic, stamp, write_json
from directqe.studies.findings import Findings
from directqe.studies.quality import diversity, error_ratio, noise, pretraining_data, systems
from directqe.studies.representations import information, similarity
from directqe.studies.trial import System, Trial

_STUDIES: dict[str, Callable[[Trial], Findings]] = {
    study.__name__: study
    for study in (systems, error_ratio, pretraining_data, noise, diversity, information, similarity)
}


def run_study(
    *, name: str, compared: Mapping[str, System], prepared: Path, seed: int, figure: Path, out: Path, threads: int = 1
) -> None:
    trial = Trial(compared, prepared, seed, set_up(threads))
    findings = _STUDIES[name](trial)
    with atomic(figure) as draft:
        draft.write_bytes(draw(findings))
    write_json(out, stamp("study") | {"name": name, "split": trial.split} | asdict(findings))


def draw(findings: Findings) -> bytes:
    """A panel for each measure, and a colour for each series."""
    xs, series, measures = (
        list(dict.fromkeys(point[key] for point in findings.points)) for key in ("x", "series", "measure")
    )
    all_axes = panels(findings.x, *measures or [""])
    for axes, measure in zip(all_axes, measures, strict=False):
        axes.set_xticks(range(len(xs)), xs)
        axes.set_xlim(-0.5, len(xs) - 0.5)
        for number, name in enumerate(series):
            points = [point for point in findings.points if (point["series"], point["measure"]) == (name, measure)]
            if points := [point for point in points if point["value"] is not None and point["interval"]]:
                places = [xs.index(point["x"]) + 0.12 * (number - (len(series) - 1) / 2) for point in points]
                axes.vlines(places, *np.array([point["interval"] for point in points]).T, color=f"C{number}")
                axes.plot(places, [point["value"] for point in points], "o", color=f"C{number}", label=name or None)
    return as_svg(all_axes[0].figure)
