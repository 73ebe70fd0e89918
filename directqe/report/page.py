"""The report stage: gather a model's results, and fill in the page."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from directqe.data.labelled import read_labels
from directqe.data.prepared import Prepared
from directqe.data.tags import TagLayout
from directqe.example import Example, bad_share
from directqe.formats.aligned import AlignedFiles, prefix_files
from directqe.formats.record import EVALUATION, Reading
from directqe.prediction.locate import find_model
from directqe.prediction.risk_control import USUAL_MAX_HTER, USUAL_RISK, Curve, loosest_threshold, rows_needed
from directqe.pseudo.dataset import read_rounds
from directqe.pseudo.statistics import SCORE_BINS, measure
from directqe.report import figures
from directqe.report.templates import template
from directqe.storage import CURVES, MANIFEST, read_json, text_file, with_ending
from directqe.targets import flatten, with_main_score

MAX_SENTENCES = 2000  # more would make the page slow to open and sort
_COLUMNS = {
    "Pearson": ("sentence", "pearson"),
    "Spearman": ("sentence", "spearman"),
    "MAE": ("sentence", "mae"),
    "DA Spearman": ("da", "spearman"),
    "MQM Spearman": ("mqm", "spearman"),
    "critical AUC": ("critical", "auc"),
    "words MCC": ("words", "mcc"),
    "gaps MCC": ("gaps", "mcc"),
    "pooled MCC": ("words_and_gaps", "mcc"),
    "source MCC": ("source", "mcc"),
    "span F1": ("spans", "f1"),
}
_TRIVIAL = {"mean_dev_score": "dev's mean score", "words_bad_gaps_ok": "all words BAD, gaps OK", "all_ok": "all OK"}


def write_report(
    *,
    evaluation: Path,
    predictions: Path,
    model: Path,
    prepared: Path,
    dev: Sequence[Path],
    datasets: Sequence[Path],
    trained: Sequence[Path],
    benchmarks: Sequence[Path],
    studies: Sequence[Path] = (),
    out: Path,
) -> None:
    """`trained` has the folder of each training stage, and `benchmarks` Snakemake's record of each job."""
    results, manifest, data = read_json(evaluation), find_model(model)[1], Prepared(prepared)
    tests = [name for name in data.test_sets() if results[name]]
    split, main_score = (*tests, "dev")[0], manifest["main_score"]
    gold = [with_main_score(example, main_score) for example in data.scored_splits(dev)[split]]
    measured = {name for scored in results["splits"] for name, metrics in results[scored].items() if metrics}
    predicted = _read_predictions(predictions / split, gold)
    is_hter = main_score == "hter" and all(example.origin is None for example in gold)  # of real translations
    curves = read_json(model / "thresholds.json")
    pooled = results["provenance"]["settings"].get("pooled_gap_threshold", False)
    pictures = {
        **_score_figures(results, split, gold, predicted),
        "Thresholds": figures.threshold_curves(curves, results["model"]["thresholds"], pooled),
        **_training_figures(trained),
        **_noise_figure(datasets, data.examples("train")),
        "Time for each stage": figures.stage_times(_seconds(benchmarks)),
    }
    page = template("page.html").render(
        passing=_passing(gold, predicted, predictions / split) if is_hter else None,
        results=results,
        model=manifest,
        languages={name: pair["languages"] for name, pair in data.manifest().get("pairs", {}).items()},
        split=split,
        columns={title: key for title, key in _COLUMNS.items() if key[0] in measured - {main_score}},
        rows=list(_score_rows(results, split)),
        figures=pictures,
        studies=[(read_json(study), figures.embedded(study.with_suffix(".svg").read_bytes())) for study in studies],
        total=len(gold),
        sentences=list(zip(gold, predicted, strict=True))[:MAX_SENTENCES],
    )
    with text_file(out) as file:
        file.write(page)


def _read_predictions(prefix: Path, gold: Sequence[Example]) -> list[Example]:
    layout, rows = TagLayout(), AlignedFiles(prefix_files(prefix), Reading(EVALUATION))
    return [
        read_labels(Example(src=example.src, mt=example.mt), row, layout)
        for example, row in zip(gold, rows, strict=False)
    ]


def _passing(gold: Sequence[Example], predicted: Sequence[Example], prefix: Path) -> dict[str, Any] | None:
    """What `directqe threshold` finds with its defaults."""
    is_critical = np.array(with_ending(prefix, "critical").read_text().split()) == "1"
    true_hter, scores = (flatten(examples).get("hter") for examples in (gold, predicted))
    if true_hter is None or scores is None:
        return None
    known = ~np.isnan(true_hter)
    badness, is_unacceptable = np.where(is_critical, np.inf, scores)[known], true_hter[known] > USUAL_MAX_HTER
    curve, threshold = Curve.of(badness, is_unacceptable), loosest_threshold(badness, is_unacceptable, USUAL_RISK)
    return {
        "image": figures.passed_and_risk(curve),
        "max_hter": USUAL_MAX_HTER,
        "risk": USUAL_RISK,
        "rows": curve.rows,
        "unacceptable": is_unacceptable.mean(),
        "threshold": threshold,
        "share": (badness <= (threshold or 0)).mean(),
        "needed": rows_needed(curve, USUAL_RISK),
    }


def _score_rows(results: Mapping[str, Any], split: str) -> Iterator[tuple[str, Any, Any]]:
    """Each row's name, scores and intervals."""
    for part in sorted(results["splits"], key=lambda name: (name != split, name.startswith("dev"))):
        if results[part]:
            yield f"final model, {part}", results[part], results["intervals"][part]
    if len(results["members"]) > 1:
        for number, scores in enumerate(results["members"]):
            yield f"member {number}, {split}", scores[split], {}
    for name, scores in results["before_fine_tuning"].items():
        yield f"{name} before fine-tuning, {split}", scores[split], {}
    for name, scores in results["trivial"].items():
        if scores.get(split):
            yield f"{_TRIVIAL[name]}, {split}", scores[split], {}


def _score_figures(
    results: Mapping[str, Any], split: str, gold: list[Example], predicted: list[Example]
) -> dict[str, str]:
    pictures = {}
    if results[split].get("sentence"):
        scores = (flatten(examples)["hter"] for examples in (gold, predicted))
        pictures["Predicted against gold"] = figures.predicted_against_gold(*scores)
    if bands := results["by_bad_share"][split]:
        pictures["Scores by share of BAD words"] = figures.by_bad_share(bands)
    return pictures


def _training_figures(trained: Sequence[Path]) -> dict[str, str]:
    stages: dict[str, dict[str, Any]] = defaultdict(dict)
    for folder in trained:
        stage, name = _stage_and_name(folder)
        stages[stage][name] = read_json(folder / CURVES)["curves"]
    keys = {"train_loss": ":", "dev_loss": "--", "pearson": "-", "da_pearson": "-.", "words_mcc": "--"}
    return {stage: figures.training_curves(curves, keys, "loss, and scores on dev") for stage, curves in stages.items()}


def _stage_and_name(folder: Path) -> tuple[str, str]:
    if read_json(folder / MANIFEST)["kind"] == "generator":
        return "Generator", folder.parent.name
    if folder.parent.name == "members":
        return "Fine-tuning", f"member {folder.name}"
    return "Pretraining", folder.name


def _noise_figure(datasets: Sequence[Path], train: Sequence[Example]) -> dict[str, str]:
    histograms = {}
    if datasets:
        first_round = [shard for dataset in datasets for shard in read_rounds(dataset)[0]]
        histograms["pseudo (first round)"] = measure(first_round).histogram
    if bad_shares := [bad_share(example) for example in train if example.tags is not None]:
        histograms["real (train)"] = np.histogram(bad_shares, SCORE_BINS)[0]
    return {"Pseudo against real errors": figures.error_distributions(histograms)} if histograms else {}


def _seconds(benchmarks: Sequence[Path]) -> dict[str, float]:
    seconds: dict[str, float] = defaultdict(float)
    for path in filter(Path.exists, benchmarks):
        for row in csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"):
            seconds[re.split("[-/.]", path.as_posix().rpartition("/benchmarks/")[2])[0]] += float(row["s"])
    return seconds
