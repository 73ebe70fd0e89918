"""The studies that compare systems by their scores."""

import numpy as np

from directqe.errors import DirectQEError
from directqe.evaluation.scores import bad_share_bands
from directqe.example import bad_share
from directqe.storage import CURVES, read_json
from directqe.studies.findings import Findings, claim, exact_lead, lead, point
from directqe.studies.trial import System, Trial

_NAMES = {"main": "DirectQE", "nmt": "NMT-based", "plm": "PLM-based"}
_BASELINES = ("nmt", "plm")
_MANY_ERRORS = 0.125
_FEWEST_SENTENCES = 10  # resampling fewer gives an interval that is far too narrow


def systems(trial: Trial) -> Findings:
    sizes = {key: trial.systems[key].members[0].load().parameter_count() for key in _NAMES}
    forms = {"single": {key: System(trial.systems[key].members[:1]) for key in _NAMES}}
    if len(trial.systems["main"].members) > 1:
        forms["ensemble"] = {key: trial.systems[key] for key in _NAMES}
    points, leads = [], []
    for form, variants in forms.items():
        scores = {key: trial.scores(system) for key, system in variants.items()}
        points += [entry for key, name in _NAMES.items() for entry in point(name, form, scores[key])]
        for key in _BASELINES:
            leads += lead(f"DirectQE - {_NAMES[key]}, {form}", scores["main"], scores[key])
    savings = [exact_lead(f"{_NAMES[key]} - DirectQE", "parameters", sizes[key] - sizes["main"]) for key in _BASELINES]
    claims = [claim("DirectQE is the smallest", savings), claim("DirectQE is mostly the best", leads, mostly=True)]
    return Findings("", points, claims, {"parameters": {_NAMES[key]: size for key, size in sizes.items()}})


def error_ratio(trial: Trial) -> Findings:
    if all(example.tags is None for example in trial.examples):
        raise DirectQEError(f"The study error_ratio needs word tags or post-edits in the {trial.split} split.")
    points, leads = [], []
    for low, high, rows in (band for band in bad_share_bands(trial.examples) if len(band[2]) >= _FEWEST_SENTENCES):
        band = f"{100 * low:g}-\n{100 * high:g}\n({len(rows)})"
        for key, name in _NAMES.items():
            points += point(name, band, trial.scores(trial.systems[key], rows))
    if (
        len(rows := np.flatnonzero([bad_share(example) > _MANY_ERRORS for example in trial.examples]))
        >= _FEWEST_SENTENCES
    ):
        scores = {key: trial.scores(trial.systems[key], rows) for key in _NAMES}
        leads = [
            entry for key in _BASELINES for entry in lead(f"DirectQE - {_NAMES[key]}", scores["main"], scores[key])
        ]
    claims = [claim(f"DirectQE leads where over {_MANY_ERRORS:.1%} of the words are BAD", leads)]
    return Findings("gold share of BAD words, % (sentences)", points, claims)


def pretraining_data(trial: Trial) -> Findings:
    rivals = {"pseudo": trial.systems["nmt-on-pseudo"], "clean": trial.systems["nmt"]}
    return _duel(trial, "the predictor's translations", rivals, "A predictor learns more from pseudo translations")


def diversity(trial: Trial) -> Findings:
    rivals = {"fresh": trial.systems["main"], "fixed": trial.systems["one-round"]}
    return _duel(trial, "the round of each pass", rivals, "A fresh round in each pass beats one fixed round")


def _duel(trial: Trial, x: str, rivals: dict[str, System], text: str) -> Findings:
    """The claim is that the first of two rivals does better."""
    scores = {name: trial.scores(system) for name, system in rivals.items()}
    curves = {
        name: read_json(system.start.folder / CURVES)["curves"] for name, system in rivals.items() if system.start
    }
    steps = {name: curve[-1]["step"] if curve else 0 for name, curve in curves.items()}
    points = [entry for name in rivals for entry in point("", name, scores[name])]
    return Findings(x, points, [claim(text, lead(" - ".join(rivals), *scores.values()))], {"pretraining_steps": steps})


def noise(trial: Trial) -> Findings:
    """The systems are `rate-<rate>` from the least to the most, and one `random-<rate>`."""
    scores = {key: trial.scores(system) for key, system in trial.systems.items()}
    least, *between, most, random = scores
    best = max(between, key=lambda key: trial.dev_quality(trial.systems[key]))
    rivals = {
        "Too little noise hurts": (best, least),
        "Too much noise hurts": (best, most),
        "Random words are worse than the generator's": (random.replace("random", "rate"), random),
    }
    claims = [claim(text, lead(f"{a} - {b}", scores[a], scores[b])) for text, (a, b) in rivals.items()]
    points = []
    for key, measures in scores.items():
        points += point("random words" if key == random else "generator", key.partition("-")[2], measures)
    return Findings("replacement rate", points, claims, {"best_on_dev": best})
