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
_TEST_HEADING = "\n## Scores on test"
_RISK = "`risk` is the probability that the meaning is seriously wrong, however little editing would mend it.\n"
_MQM = "The score estimates the MQM penalty for each word (1 for a minor error, and 5 for a major one), capped at 1."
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
    if name == "mqm" and scale.ends == (0, 1) and not scale.column:
        return _MQM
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
        *([f"- Unlabelled translations: {data['unlabelled']['kept']:,}"] if "unlabelled" in data else []),
        f"- Labelled sentences: {', '.join(counts) or 'none'}",
        f"- Dev: {data['dev']}",
        *dict.fromkeys(f"- File: `{file['name']}`" for file in data["files"] if not file.get("only_for_test")),
        "\n## Scores on dev\n\nCheckpoints, weights and thresholds were chosen on dev, so these flatter a little.\n",
        *_rows(model, dev),
    ]
    return "\n".join(lines) + "\n"


def with_test_scores(card: str, model: Manifest, evaluation: Manifest) -> str:
    """In place of any that the card has."""
    tests = [split for split in evaluation["splits"] if split.startswith("test") and evaluation[split]]
    tables = ("\n".join([f"{_TEST_HEADING}{split[4:]}\n", *_rows(model, evaluation[split]), ""]) for split in tests)
    return card.partition(_TEST_HEADING)[0] + "".join(tables)


def _rows(model: Manifest, scores: Scores) -> Iterator[str]:
    yield "| target | scores | thresholds |\n| --- | --- | --- |"
    by_target = {
        "severity" if name == "spans" else name: metrics for name, metrics in scores.items() if name != "sentence"
    }
    for name in dict.fromkeys([*model["weights"], *by_target]):
        metrics = by_target.get(name) or {}
        figures = ", ".join(f"{metric} {value:.3f}" for metric, value in metrics.items() if value is not None)
        absent = "not trained" if name in by_target else "no labels"
        cuts = TARGETS[name].cuts if name in model["weights"] else {}
        yield f"| {name} | {figures or absent} | {', '.join(str(model['thresholds'][cut]) for cut in cuts)} |"
