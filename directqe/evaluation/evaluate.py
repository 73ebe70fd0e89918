"""The evaluate stage: eval.json, and the final model's predictions in WMT's format."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from directqe import __version__
from directqe.data.example import Example
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.data.wmt import write_labels
from directqe.evaluation.scores import Comparison, Scores, trivial_predictors
from directqe.metrics import Flat, flatten
from directqe.models.detector import Detector
from directqe.models.hardware import set_up
from directqe.outputs import together
from directqe.prediction.ensemble import Ensemble
from directqe.prediction.model import Model
from directqe.prediction.result import relabel
from directqe.storage import MANIFEST, atomic, fingerprint, read_json, stamp, write_json

Splits = Mapping[str, Sequence[Example]]

_LIBRARIES = (
    "torch",
    "transformers",
    "tokenizers",
    "sentencepiece",
    "sacremoses",
    "rjieba",
    "numpy",
)


def evaluate(
    *,
    model: Path,
    prepared: Path,
    dev: Path,
    pretrained: Sequence[tuple[Path, Path]],
    encoders: Mapping[str, Path],
    description: str,
    settings: Mapping[str, Any],
    seed: int,
    out: Path,
    predictions: Path,
    threads: int = 1,
) -> None:
    """`pretrained` has the folders of each detector before fine-tuning and of its backbone."""
    device, final = set_up(threads), Model.load(model)
    splits = {
        name: rows
        for name, rows in (("dev", list(ExampleFile(dev))), ("test", Prepared(prepared).examples("test")))
        if rows
    }
    members = [_detect(member, splits) for member in final.members]
    decided = {
        split: final.ensemble.decide(final.ensemble.combine([estimates[split] for estimates in members]))
        for split in splits
    }
    before = {
        folders[0].name: _detect(Detector.load(*folders).for_prediction(device), splits) for folders in pretrained
    }
    data = Prepared(prepared).manifest()
    report = stamp("evaluation") | {"pair": data["name"], "description": description, "dev_data": data["dev"]}
    report |= _headline(splits, decided, seed)
    report["model"] = {
        "fine_tuned": "train" in data["qe"],
        "trained": list(final.ensemble.weights),
        **asdict(final.ensemble),
    }
    report["members"] = [_alone(estimates, splits) for estimates in members]
    report["before_fine_tuning"] = {name: _alone(estimates, splits) for name, estimates in before.items()}
    report["trivial"] = _trivial(splits)
    report["provenance"] = _provenance(data, settings, encoders, seed)
    with atomic(predictions) as draft, together() as outputs:
        draft.mkdir()
        for split, examples in splits.items():
            write_labels(draft / split, relabel(examples, decided[split]), outputs)
    write_json(out, report)


def _detect(detector: Detector, splits: Splits) -> dict[str, Flat]:
    return {split: detector.detect(examples) for split, examples in splits.items()}


def _headline(splits: Splits, decided: Mapping[str, Flat], seed: int) -> dict[str, Any]:
    comparisons = {split: Comparison(examples, decided[split]) for split, examples in splits.items()}
    return {split: comparison.scores() for split, comparison in comparisons.items()} | {
        "intervals": {split: comparison.intervals(seed) for split, comparison in comparisons.items()},
        "by_bad_share": {split: comparison.by_bad_share() for split, comparison in comparisons.items()},
    }


def _alone(estimates: Mapping[str, Flat], splits: Splits) -> dict[str, Scores]:
    """One detector's scores, with thresholds of its own from dev."""
    alone = Ensemble.fit([estimates["dev"]], flatten(splits["dev"]))
    return {split: Comparison(examples, alone.decide(estimates[split])).scores() for split, examples in splits.items()}


def _trivial(splits: Splits) -> dict[str, dict[str, Scores]]:
    dev_scores = flatten(splits["dev"]).get("sentence")
    mean_score = None if dev_scores is None else float(np.nanmean(dev_scores))
    results: dict[str, dict[str, Scores]] = {}
    for split, examples in splits.items():
        for name, flat in trivial_predictors(examples, mean_score).items():
            scores = Comparison(examples, flat).scores()
            results.setdefault(name, {})[split] = {level: metrics for level, metrics in scores.items() if metrics}
    return results


def _source_files() -> list[Path]:
    """The package's, which are the same in a checkout and in a wheel."""
    package = Path(__file__).parents[1]
    return sorted(file for file in package.rglob("*.py") if not file.is_relative_to(package / "bundled"))


def _provenance(
    data: Mapping[str, Any], settings: Mapping[str, Any], encoders: Mapping[str, Path], seed: int
) -> dict[str, Any]:
    revisions = {
        name: read_json(folder / MANIFEST).get("revision") for name, folder in encoders.items() if folder.exists()
    }
    return {
        "data": {key: data[key] for key in ("files", "qe", "labels", "parallel", "score") if key in data},
        "settings": dict(settings),
        "encoder_revisions": revisions,
        "code": fingerprint(_source_files())[:16],
        "versions": {"directqe": __version__} | {library: version(library) for library in _LIBRARIES},
        "seed": seed,
    }
