"""The model card: what a model learned from, how it did on dev, and what its score means."""

from collections.abc import Mapping, Sequence
from typing import Any

from directqe.config.pairs import ScoreScale
from directqe.evaluation.scores import Scores
from directqe.prediction.ensemble import Ensemble


def score_meaning(scale: ScoreScale | None, ensemble: Ensemble) -> str:
    """`scale` is that of the real scores that the model was trained on, if there were any."""
    if "sentence" not in ensemble.weights:
        return "This model was never trained on sentence scores, and gives none."
    if scale is None:
        return (
            "The score is the estimated share of errors, from 0 (good) to 1 (bad). It was not trained on real "
            "scores: use it to rank sentences, and not as a measure of post-editing effort."
        )
    if scale.is_hter:
        return (
            "The score estimates HTER, the share of the translation that a post-editor would change, "
            "from 0 (good) to 1 (bad)."
        )
    best, worst = scale.ends
    return (
        f"The score estimates the training data's {scale.column or 'score'} column, rescaled so that 0 is good "
        f"({best:g}) and 1 is bad ({worst:g}). "
        f"On that column's scale it is {best:g} {worst - best:+g} × score."
    )


def model_card(
    data: Mapping[str, Any], description: str, meaning: str, backbones: Sequence[str], ensemble: Ensemble, dev: Scores
) -> str:
    """`data` is the manifest of the prepared dataset."""
    source, target = data["languages"]
    counts = [f"{data['qe'][split]:,} {split}" for split in ("train", "dev") if split in data["qe"]]
    lines = [
        *("---", f"language: [{source!r}, {target!r}]", "tags: [quality-estimation, directqe]", "---", ""),
        f"# Quality estimation for {data['name']}\n",
        f"A DirectQE model that judges {source} to {target} translations with no reference. "
        f"Its detectors: {', '.join(backbones)}.\n",
        '```python\nimport directqe\n\ndirectqe.load("this/folder").predict(["a source"], ["its translation"])\n```\n',
        f"## What the score means\n\n{meaning}\n",
        f"## Data\n\n{description}".strip() + "\n",
        f"- Parallel pairs: {data['parallel']['kept']:,}",
        f"- Labelled sentences: {', '.join(counts) or 'none'}",
        f"- Dev: {data['dev']}",
        *(f"- File: `{file['name']}`" for file in data["files"] if not file.get("only_for_test")),
        "\n## Scores on dev\n\nCheckpoints, weights and thresholds were chosen on dev, so these flatter a little.\n",
        "| level | scores | BAD from a probability of |\n| --- | --- | --- |",
        *(_row(level, dev, ensemble) for level in dict.fromkeys([*ensemble.weights, *dev])),
    ]
    return "\n".join(lines) + "\n"


def _row(level: Any, dev: Scores, ensemble: Ensemble) -> str:
    scores = ", ".join(f"{name} {value:.3f}" for name, value in (dev.get(level) or {}).items() if value is not None)
    absent = "not trained" if level in dev else "no labels in dev"
    return f"| {level} | {scores or absent} | {ensemble.thresholds.get(level, '')} |"
