"""The report's figures, each an SVG image to embed."""

import base64
import io
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from directqe.metrics import THRESHOLDS
from directqe.prediction.risk_control import GRID, Curve
from directqe.pseudo.statistics import SCORE_BINS

_MARKERS = {":": ".", "--": "x", "-": "o", "-.": "s"}


def panels(x: str, *ys: str) -> list[Axes]:
    """One figure, with a panel for each of `ys`, side by side."""
    figure = Figure(figsize=(4.6 * len(ys), 3.3), layout="constrained")
    for axes, y in zip(figure.subplots(1, len(ys), squeeze=False)[0], ys, strict=True):
        axes.set(xlabel=x, ylabel=y)
        axes.spines[["top", "right"]].set_visible(False)
    return figure.axes


def _axes(x: str, y: str) -> Axes:
    return panels(x, y)[0]


def _image(axes: Axes) -> str:
    return embedded(as_svg(axes.figure))


def as_svg(figure: Any) -> bytes:
    for axes in figure.axes:
        if axes.get_legend_handles_labels()[0]:
            low, high = axes.get_ylim()
            axes.set_ylim(low, high + 0.25 * (high - low))  # room for the legend
            axes.legend(frameon=False, fontsize="small")
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "directqe"}):
        figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None})
    return svg.getvalue()


def embedded(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def predicted_against_gold(gold: np.ndarray, predicted: np.ndarray) -> str:
    axes = _axes("gold score", "predicted score")
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    axes.scatter(gold, predicted, s=9, alpha=0.45, linewidths=0, rasterized=True)
    return _image(axes)


def passed_and_risk(curve: Curve) -> str:
    axes, shown = _axes("threshold", "% of sentences"), curve.passed > 0
    axes.plot(GRID, 100 * curve.share_passed, label="pass")
    axes.plot(GRID[shown], 100 * curve.risk[shown], color="C3", label="unacceptable, of those that pass")
    return _image(axes)


def training_curves(curves: Mapping[str, Sequence[Mapping[str, float]]], keys: Mapping[str, str], label: str) -> str:
    """`keys` has, for each value to draw, its line style."""
    axes = _axes("step", label)
    for colour, (name, points) in enumerate(curves.items()):
        for key, style in keys.items():
            if points and key in points[0]:
                values = [[point[axis] for point in points] for axis in ("step", key)]
                axes.plot(
                    *values, style, color=f"C{colour}", marker=_MARKERS[style], label=f"{name}: {key.replace('_', ' ')}"
                )
    return _image(axes)


def threshold_curves(curves: Mapping[str, Sequence[float]], chosen: Mapping[str, float], pooled: bool) -> str:
    axes = _axes("threshold", "MCC on dev")
    for colour, (level, curve) in enumerate(curves.items()):
        label = "gaps, pooled with words" if pooled and level == "gaps" else level
        axes.plot(THRESHOLDS, curve, color=f"C{colour}", label=label)
        axes.axvline(chosen[level], color=f"C{colour}", linestyle=":", linewidth=1)
    return _image(axes)


def by_bad_share(bands: Sequence[Mapping[str, Any]]) -> str:
    axes = _axes("gold share of BAD words, % (sentences)", "score")
    names = [f"{100 * band['from']:.0f}-{100 * band['to']:.0f}\n({band['sentences']})" for band in bands]
    for level, metric, label in (
        ("words", "mcc", "words MCC"),
        ("words", "f1_bad", "words F1-BAD"),
        ("sentence", "mae", "score MAE"),
    ):
        if all(band.get(level) for band in bands):
            axes.plot(names, [band[level][metric] for band in bands], marker="o", label=label)
    return _image(axes)


def error_distributions(histograms: Mapping[str, np.ndarray]) -> str:
    axes = _axes("share of BAD words in a sentence", "share of sentences")
    for name, counts in histograms.items():
        axes.stairs(counts / counts.sum(), SCORE_BINS, fill=True, alpha=0.45, label=name)
    return _image(axes)


def stage_times(seconds: Mapping[str, float]) -> str:
    axes = _axes("minutes, all jobs of a stage together", "")
    axes.bar_label(axes.barh(list(seconds), [total / 60 for total in seconds.values()]), fmt="%.1f", padding=3)
    axes.margins(x=0.15)
    axes.invert_yaxis()
    return _image(axes)
