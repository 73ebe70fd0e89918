"""The evaluate stage: eval.json, and the final model's predictions in WMT's format."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from directqe.checks import find_issues
from directqe.data.prepared import Prepared
from directqe.data.wmt import write_labels
from directqe.evaluation.provenance import provenance
from directqe.evaluation.scores import Comparison, Scores, trivial_predictors
from directqe.example import Example
from directqe.models.detector import Detector
from directqe.models.hardware import set_up
from directqe.outputs import together
from directqe.prediction.ensemble import Ensemble
from directqe.prediction.model import Model
from directqe.storage import atomic, stamp, write_json
from directqe.targets import Flat, flatten, relabel, with_main_score

Splits = Mapping[str, Sequence[Example]]
Estimates = Mapping[str, Flat]  # by split


def evaluate(
    *,
    model: Path,
    prepared: Path,
    dev: Sequence[Path],
    before_fine_tuning: Mapping[str, tuple[Path, Path]],
    encoders: Mapping[str, Path],
    description: str,
    settings: Mapping[str, Any],
    seed: int,
    out: Path,
    predictions: Path,
    threads: int = 1,
) -> None:
    """`before_fine_tuning` has the folders of each pretrained detector and of its backbone."""
    device = set_up(threads)
    final, data = Model.load(model, str(device)), Prepared(prepared).manifest()
    splits = Prepared(prepared).scored_splits(dev)
    members = [_detect(member, splits) for member in final.members]
    combined = {split: final.ensemble.combine([estimates[split] for estimates in members]) for split in splits}
    before = {
        name: _detect(Detector.load(*folders).for_prediction(device), splits)
        for name, folders in before_fine_tuning.items()
    }
    report = stamp("evaluation") | {"pair": data["name"], "description": description, "dev_data": data["dev"]}
    report |= _headline(_compare(splits, combined, final.ensemble, final.main_score), seed)
    report["model"] = {"fine_tuned": "train" in data["qe"]} | _describe(final)
    pooled = settings.get("pooled_gap_threshold", False)
    report["members"] = [_alone(estimates, splits, final.main_score, pooled) for estimates in members]
    report["before_fine_tuning"] = {name: _alone(before[name], splits, final.main_score, pooled) for name in before}
    report["trivial"] = _trivial(splits, final.main_score)
    report["provenance"] = provenance(data, settings, encoders, seed)
    _write_predictions(predictions, splits, combined, final)
    write_json(out, report)


def _detect(detector: Detector, splits: Splits) -> Estimates:
    """Dev's parts are predicted once, and laid end to end."""
    parts = [split for split in splits if split.startswith("dev-")] or ["dev"]
    estimates = {split: detector.detect(splits[split]) for split in splits if split != "dev" or split in parts}
    whole = {name: np.concatenate([estimates[part][name] for part in parts]) for name in detector.trained}
    return {"dev": whole} | estimates


def _compare(splits: Splits, estimates: Estimates, ensemble: Ensemble, main_score: str | None) -> dict[str, Comparison]:
    return {
        split: Comparison(examples, ensemble.decide(estimates[split]), main_score, estimates[split])
        for split, examples in splits.items()
    }


def _headline(comparisons: Mapping[str, Comparison], seed: int) -> dict[str, Any]:
    return {
        "splits": list(comparisons),
        **{split: comparison.scores() for split, comparison in comparisons.items()},
        "intervals": {split: comparison.intervals(seed) for split, comparison in comparisons.items()},
        "by_bad_share": {split: comparison.by_bad_share() for split, comparison in comparisons.items()},
    }


def _describe(model: Model) -> dict[str, Any]:
    weights = {
        "sentence" if name == model.main_score else name: shares for name, shares in model.ensemble.weights.items()
    }
    return {
        "main_score": model.main_score,
        "trained": list(weights),
        "weights": weights,
        "thresholds": model.ensemble.thresholds,
    }


def _alone(estimates: Estimates, splits: Splits, main_score: str | None, pooled: bool) -> dict[str, Scores]:
    """One detector's scores, with thresholds of its own from dev. Before fine-tuning, HTER may be its only score."""
    alone = Ensemble.fit([estimates["dev"]], flatten(splits["dev"]), pooled=pooled)
    comparisons = _compare(splits, estimates, alone, main_score if main_score in alone.weights else "hter")
    return {split: comparison.scores() for split, comparison in comparisons.items()}


def _trivial(splits: Splits, main_score: str | None) -> dict[str, dict[str, Scores]]:
    results: dict[str, dict[str, Scores]] = {}
    for split, examples in splits.items():
        for predictor, flat in trivial_predictors(examples, splits["dev"]).items():
            scores = Comparison(examples, flat, main_score).scores()
            results.setdefault(predictor, {})[split] = {name: metrics for name, metrics in scores.items() if metrics}
    return results


def _write_predictions(folder: Path, splits: Splits, estimates: Estimates, model: Model) -> None:
    with atomic(folder) as draft, together() as outputs:
        draft.mkdir()
        for split, examples in splits.items():
            predicted = list(relabel(examples, model.ensemble.decide(estimates[split])))
            outputs.text(draft / f"{split}.critical").writelines(
                f"{_is_critical(example):d}\n" for example in predicted
            )
            write_labels(draft / split, (with_main_score(example, model.main_score) for example in predicted), outputs)


def _is_critical(predicted: Example) -> bool:
    issues = find_issues(" ".join(predicted.src), " ".join(predicted.mt), None)
    return bool(predicted.critical) or any(issue["critical"] for issue in issues)
