"""The studies that look inside the detector and the NMT-based baseline's predictor."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from directqe.studies.estimators import cka, mutual_information
from directqe.studies.findings import Findings, Measured, claim, lead, point
from directqe.studies.states import word_states
from directqe.studies.trial import Stored, System, Trial

_COMMON_WORDS = _CLUSTERS = 100  # rarer words have too few rows for their counts to mean anything


def information(trial: Trial) -> Findings:
    words = [word for example in trial.examples for word in example.mt]
    common = {word for word, _ in Counter(words).most_common(_COMMON_WORDS)}
    rows = np.flatnonzero([word in common for word in words])
    labels = np.array([words[row] for row in rows])

    def measure(system: System) -> list[Measured]:
        layers = _states(trial, system.start)
        return [mutual_information(layer[rows], labels, min(_CLUSTERS, len(common)), trial.seed) for layer in layers]

    text = "The detector's states hold more about the current word than the predictor's"
    return _by_layer(trial, measure, "mutual information, bits", text)


def similarity(trial: Trial) -> Findings:
    def measure(system: System) -> list[Measured]:
        before, after = _states(trial, system.start), _states(trial, system.members[0])
        return [cka(*layer, trial.seed) for layer in zip(before, after, strict=True)]

    text = "Fine-tuning changes the detector less than the predictor"
    return _by_layer(trial, measure, "CKA before and after fine-tuning", text)


def _states(trial: Trial, stored: Stored | None) -> np.ndarray:
    assert stored
    return word_states(stored.load().backbone, trial.examples, trial.device)


def _by_layer(trial: Trial, measure: Callable[[System], list[Measured]], name: str, text: str) -> Findings:
    """The claim is that the detector's mean over its layers is the higher."""
    layers = {"detector": measure(trial.systems["main"]), "predictor": measure(trial.systems["nmt"])}
    points = []
    for series, series_layers in layers.items():
        points += [
            entry
            for number, layer in enumerate(series_layers, 1)
            for entry in point(series, str(number), {name: layer})
        ]
    means = (
        {name: Measured(np.mean([layer.values for layer in series_layers], axis=0))}
        for series_layers in layers.values()
    )
    return Findings("layer", points, [claim(text, lead("detector - predictor", *means))])
