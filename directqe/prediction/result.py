"""What a model says about one translation."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, TypedDict

from directqe.checks.issue import Issue
from directqe.data.tags import tag_names
from directqe.errors import DirectQEError
from directqe.example import Example
from directqe.formats.record import Record
from directqe.targets import SCORES, SEVERITY
from directqe.text.words import locate


class Span(TypedDict):
    """A run of BAD words: `text` is `mt[start:end]`, in the MT as it was given."""

    start: int
    end: int
    text: str
    severity: str | None  # of its worst word


class Prediction(TypedDict):
    """A line of `directqe predict`. What comes from a head that was never trained is None."""

    score: float | None
    scores: dict[str, float | None]
    risk: float | None
    critical: bool | None
    verdict: str | None  # `pass` or `review`, given a threshold
    issues: list[Issue]
    src: str
    mt: str
    words: list[str]
    tags: list[str] | None
    probs: list[float] | None
    gap_tags: list[str] | None
    source_words: list[str]
    source_tags: list[str] | None
    spans: list[Span] | None
    input: dict[str, Any]  # the other columns of the row


def score_of(prediction: Prediction) -> float:
    if prediction["score"] is None:
        raise DirectQEError("this model was never trained on sentence scores, so it can't rank translations")
    return prediction["score"]


def badness(prediction: Prediction) -> float:
    """For choosing among translations: the score, and for a critical one more than any score can be."""
    return score_of(prediction) + 2 * bool(prediction["critical"])


def with_verdict(prediction: Prediction, threshold: float | None) -> Prediction:
    if threshold is not None:
        prediction["verdict"] = "pass" if badness(prediction) <= threshold else "review"
    return prediction


def describe(
    record: Record, labelled: Example, estimates: Mapping[str, Any], main_score: str | None, issues: list[Issue]
) -> Prediction:
    """`labelled` has the model's decisions, and `estimates` its scores and probabilities, by target."""
    critical = None if labelled.critical is None else bool(labelled.critical)
    critical = any(issue["critical"] for issue in issues) or critical

    def names(tags: list[bool] | None) -> list[str] | None:
        return None if tags is None else tag_names(tags)

    def rounded(target: str | None) -> float | None:
        return round(estimates[target], 6) if target and target in estimates else None

    return Prediction(
        score=rounded(main_score),
        scores={name: rounded(name) for name in SCORES},
        risk=rounded("critical"),
        critical=critical,
        verdict=None,
        issues=issues,
        src=record.text("src"),
        mt=record.text("mt"),
        words=labelled.mt,
        tags=names(labelled.tags),
        probs=[round(probability, 4) for probability in estimates["words"]] if "words" in estimates else None,
        gap_tags=names(labelled.gap_tags),
        source_words=labelled.src,
        source_tags=names(labelled.source_tags),
        spans=None if labelled.tags is None else error_spans(record.text("mt"), labelled, critical),
        input=record.other,
    )


def error_spans(mt: str, labelled: Example, critical: bool | None = None) -> list[Span]:
    """No span is critical in a translation that is known not to be."""
    tags: Sequence[bool] = labelled.tags or []
    spans, offsets = [], locate(mt, labelled.mt)
    for is_bad, run in groupby(range(len(tags)), key=tags.__getitem__):
        if is_bad:
            places = list(run)
            start, end = offsets[places[0]][0], offsets[places[-1]][1]
            severity = _worst([labelled.severity[place] for place in places]) if labelled.severity else None
            severity = "major" if severity == "critical" and critical is False else severity
            spans.append(Span(start=start, end=end, text=mt[start:end], severity=severity))
    return spans


def _worst(severities: Sequence[float | None]) -> str:
    return next(name for name, value in reversed(SEVERITY.class_values.items()) if value in severities)
