"""The ensemble stage: gather the members into one self-contained model."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import chain, compress, islice
from pathlib import Path
from typing import Any

from directqe.assembly.card import model_card, score_meanings
from directqe.assembly.risk import can_choose_threshold, right_translations, risk_threshold
from directqe.data.parquet import read_examples
from directqe.data.prepared import Prepared
from directqe.evaluation.scores import Comparison
from directqe.example import Example
from directqe.models.backbone import INITIAL_WEIGHTS
from directqe.models.calibration import MEASURED, calibrate
from directqe.models.detector import Detector
from directqe.models.fast.quantization import write_ranges
from directqe.models.hardware import set_up
from directqe.prediction.ensemble import Ensemble, threshold_curves
from directqe.prediction.locate import find_model, member_settings
from directqe.prediction.seen import write_seen
from directqe.storage import atomic, write_json, write_manifest
from directqe.targets import SCORES, flatten

_CHECKED_IN_INT8 = 256  # sentences
_NO_SCORE = "This model was never trained on sentence scores, and gives none."


def assemble(
    *,
    members: Sequence[Path],
    backbone_folders: Sequence[Path],
    prepared: Path,
    dev: Sequence[Path],
    start_from: Path | None,
    description: str,
    thresholds: Mapping[str, float] | None = None,
    pooled_gap_threshold: bool = False,
    out: Path,
    threads: int = 1,
) -> None:
    """`backbone_folders` has a folder for each member. What dev or the data can't settle stays as in `start_from`."""
    device, examples, data = set_up(threads), read_examples(dev), Prepared(prepared)
    start_folder, start = find_model(start_from) if start_from else (None, {})
    estimates, ranges, unlabelled = [], [], calibration_examples(examples, data)
    inherited, given = start.get("thresholds", {}), dict(thresholds or {})
    if "critical" in inherited and not can_choose_threshold(examples):
        given.setdefault("critical", inherited["critical"])
    right, on_right = [] if "critical" in given else right_translations(examples, data), []
    for member, backbone in zip(members, backbone_folders, strict=True):
        detector = Detector.load(member, backbone)
        ranges.append(calibrate(detector, unlabelled, device))
        estimates.append(detector.for_prediction(device, ranges[-1]).detect(examples))
        on_right.append(detector.detect(right) if "critical" in detector.trained else {})
    gold = flatten(examples)
    ensemble = Ensemble.fit(estimates, gold, inherited, pooled_gap_threshold)
    if fitted := ensemble.thresholds.get("critical"):
        ensemble.thresholds["critical"] = risk_threshold(fitted, ensemble.combine(on_right)["critical"])
    ensemble.thresholds |= {cut: value for cut, value in given.items() if cut in ensemble.thresholds}
    combined, about = ensemble.combine(estimates), _about(data, ensemble, start)
    scores = Comparison(examples, ensemble.decide(combined), about["main_score"], combined).scores()
    names = [getattr(member_settings(member), "name", "scratch") for member in members]
    curves = threshold_curves(combined, gold, pooled_gap_threshold)
    with atomic(out) as draft:
        manifest = about | {"member_backbones": _gather(members, backbone_folders, draft)} | asdict(ensemble)
        for number, member_ranges in enumerate(ranges):
            write_ranges(draft / "members" / str(number), member_ranges)
        write_seen(draft, data, start_folder)
        write_manifest(draft, "model", manifest)
        write_json(draft / "thresholds.json", {cut: curve.round(4).tolist() for cut, curve in curves.items()})
        (draft / "README.md").write_text(model_card(manifest, data.manifest(), description, names, scores), "utf-8")


def calibration_examples(dev: Sequence[Example], prepared: Prepared) -> list[Example]:
    """Dev, filled up from the training split and then from the parallel text. Labels play no part."""
    others = chain.from_iterable(prepared.open(part) for part in ("train", "parallel") if prepared.has(part))
    examples = (replace(example, mt=example.mt or example.ref or []) for example in chain(dev, others))
    return list(islice((example for example in examples if example.src and example.mt), MEASURED + _CHECKED_IN_INT8))


def _about(prepared: Prepared, ensemble: Ensemble, start: Mapping[str, Any]) -> dict[str, Any]:
    data, trained = prepared.manifest(), [name for name in SCORES if name in ensemble.weights]
    real = prepared.open("train").labelled_targets() if prepared.has("train") else []
    meanings = score_meanings(trained, real, data["scales"], start.get("meanings", {}))
    preferred = (data["main_score"], start.get("main_score"), *trained)
    main_score = next((name for name in preferred if name in trained), None)
    return {
        "name": data["name"],
        "languages": data["languages"],
        "start_from": start.get("name"),
        "main_score": main_score,
        "score_meaning": meanings[main_score] if main_score else _NO_SCORE,
        "meanings": meanings,
    }


def _gather(members: Sequence[Path], backbone_folders: Sequence[Path], model: Path) -> list[int]:
    """Copy the members, and each backbone once, into the model. Give the number of each member's backbone."""
    distinct = list(dict.fromkeys(backbone_folders))
    for number, member in enumerate(members):
        shutil.copytree(member, model / "members" / str(number), ignore=shutil.ignore_patterns(".*"))
    has_adapters = [getattr(member_settings(member), "adapter_rank", None) for member in members]
    frozen = set(compress(backbone_folders, has_adapters))
    for number, folder in enumerate(distinct):
        unused = shutil.ignore_patterns(".*", *([] if folder in frozen else [INITIAL_WEIGHTS]))
        shutil.copytree(folder, model / "backbones" / str(number), ignore=unused)
    return [distinct.index(folder) for folder in backbone_folders]
