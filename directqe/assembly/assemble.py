"""The ensemble stage: gather the members into one self-contained model."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from directqe.assembly.calibrate import calibrate, calibration_examples
from directqe.assembly.card import model_card, score_meaning
from directqe.config.pairs import ScoreScale
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import Prepared
from directqe.evaluation.scores import Comparison
from directqe.metrics import flatten
from directqe.models.backbone import INITIAL_WEIGHTS
from directqe.models.detector import Detector
from directqe.models.fast.int8 import write_ranges
from directqe.models.hardware import set_up
from directqe.prediction.ensemble import Ensemble, threshold_curves
from directqe.storage import atomic, read_manifest, write_json, write_manifest


def assemble(
    *,
    members: Sequence[Path],
    backbone_folders: Sequence[Path],
    prepared: Path,
    dev: Path,
    description: str,
    out: Path,
    threads: int = 1,
) -> None:
    """`backbone_folders` has one folder for each member. Members that share one share its copy in the model."""
    device, examples = set_up(threads), list(ExampleFile(dev))
    estimates, ranges, unlabelled = [], [], calibration_examples(examples, Prepared(prepared))
    for member, backbone in zip(members, backbone_folders, strict=True):
        detector = Detector.load(member, backbone)
        ranges.append(calibrate(detector, unlabelled, device))
        estimates.append(detector.for_prediction(device, ranges[-1]).detect(examples))
    gold = flatten(examples)
    ensemble = Ensemble.fit(estimates, gold)
    combined = ensemble.combine(estimates)
    data = Prepared(prepared).manifest()
    has_real_scores = any(example.score is not None for example in Prepared(prepared).examples("train"))
    meaning = score_meaning(ScoreScale(**data["score"]) if has_real_scores else None, ensemble)
    names = [read_manifest(member, "detector")["backbone"].get("name", "scratch") for member in members]
    scores = Comparison(examples, ensemble.decide(combined)).scores()
    with atomic(out) as draft:
        layout = {"member_backbones": _gather(members, backbone_folders, draft)}
        for number, member_ranges in enumerate(ranges):
            write_ranges(draft / "members" / str(number), member_ranges)
        about = {"name": data["name"], "languages": data["languages"], "score_meaning": meaning}
        write_manifest(draft, "model", about | layout | asdict(ensemble))
        write_json(
            draft / "thresholds.json", {k: v.round(4).tolist() for k, v in threshold_curves(combined, gold).items()}
        )
        (draft / "README.md").write_text(model_card(data, description, meaning, names, ensemble, scores), "utf-8")


def _gather(members: Sequence[Path], backbone_folders: Sequence[Path], model: Path) -> list[int]:
    """Copy the members and their backbones into the model, and give the number of each member's backbone."""
    distinct = list(dict.fromkeys(backbone_folders))
    for kind, folders in (("members", members), ("backbones", distinct)):
        for number, folder in enumerate(folders):
            shutil.copytree(folder, model / kind / str(number), ignore=shutil.ignore_patterns(".*", INITIAL_WEIGHTS))
    return [distinct.index(folder) for folder in backbone_folders]
