"""The model card: what a model learned from, how it did on dev, and what its scores mean."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from directqe.config.pairs import ScoreScale
from directqe.evaluation.scores import Scores
from directqe.targets import TARGETS

Manifest = Mapping[str, Any]

_PSEUDO = (
    "The score is the estimated share of errors, from 0 (good) to 1 (bad). It was not trained on real "
    "scores: use it to rank sentences, and not as a measure of post-editing effort."
)
_RISK = "`risk` is the probability that the meaning is seriously wrong, however little editing would mend it.\n"
_HTER = (
    "The score estimates HTER, the share of the translation that a post-editor would change, from 0 (good) to 1 (bad)."
)


def score_meanings(
    trained: Sequence[str], real: Collection[str], scales: Manifest, inherited: Mapping[str, str]
) -> dict[str, str]:
    """For each `trained` score. Those that are `real` had labels in the training split, some of them on `scales`."""
    return {
        name: _meaning(name, ScoreScale(**scales.get(name, {}))) if name in real else inherited.get(name, _PSEUDO)
        for name in trained
    }


def _meaning(name: str, scale: ScoreScale) -> str:
    if name == "hter" and scale.is_hter:
        return _HTER
    best, worst = scale.ends
    return (
        f"The score estimates the training data's {scale.column or 'score'} column, rescaled so that 0 is good "
        f"({best:g}) and 1 is bad ({worst:g}). "
        f"On that column's scale it is {best:g} {worst - best:+g} × score."
    )


def model_card(model: Manifest, data: Manifest, description: str, backbones: Sequence[str], dev: Scores) -> str:
    """`model` and `data` are the manifests of the model and of its prepared data."""
    pairs = [pair["languages"] for pair in data.get("pairs", {}).values() if pair["trained_on"]] or [data["languages"]]
    languages = dict.fromkeys(language for pair in pairs for language in pair)
    directions = dict.fromkeys(f"{source} to {target}" for source, target in pairs)
    counts = [f"{data['qe'][split]:,} {split}" for split in ("train", "dev") if split in data["qe"]]
    other_scores = (name for name in model["meanings"] if name != model["main_score"])
    lines = [
        *("---", f"language: {list(languages)!r}", "tags: [quality-estimation, directqe]", "---", ""),
        f"# Quality estimation for {data['name']}\n",
        f"A DirectQE model that judges translations with no reference. It was trained on {', '.join(directions)}. "
        f"Its detectors: {', '.join(backbones)}.\n",
        '```python\nimport directqe\n\ndirectqe.load("this/folder").predict(["a source"], ["its translation"])\n```\n',
        f"## What the score means\n\n{model['score_meaning']}\n",
        *(f"`scores.{name}`: {model['meanings'][name]}\n" for name in other_scores),
        *([_RISK] if "critical" in model["weights"] else []),
        f"## Data\n\n{description}".strip() + "\n",
        *([f"- Started from the model {model['start_from']}, and so from its data too"] if model["start_from"] else []),
        f"- Parallel pairs: {data['parallel']['kept']:,}",
        f"- Labelled sentences: {', '.join(counts) or 'none'}",
        f"- Dev: {data['dev']}",
        *dict.fromkeys(f"- File: `{file['name']}`" for file in data["files"] if not file.get("only_for_test")),
        "\n## Scores on dev\n\nCheckpoints, weights and thresholds were chosen on dev, so these flatter a little.\n",
        "| target | scores | thresholds |\n| --- | --- | --- |",
        *_rows(model, dev),
    ]
    return "\n".join(lines) + "\n"


def _rows(model: Manifest, dev: Scores) -> Iterator[str]:
    by_target = {
        "severity" if name == "spans" else name: metrics for name, metrics in dev.items() if name != "sentence"
    }
    for name in dict.fromkeys([*model["weights"], *by_target]):
        metrics = by_target.get(name) or {}
        scores = ", ".join(f"{metric} {value:.3f}" for metric, value in metrics.items() if value is not None)
        absent = "not trained" if name in by_target else "no labels in dev"
        cuts = TARGETS[name].cuts if name in model["weights"] else {}
        yield f"| {name} | {scores or absent} | {', '.join(str(model['thresholds'][cut]) for cut in cuts)} |"
