"""What a model says about one translation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, TypedDict

import numpy as np

from directqe.data.example import LABEL_FIELDS, Example, Level, tag_count
from directqe.data.tags import tag_names
from directqe.errors import DirectQEError
from directqe.formats.record import Record
from directqe.metrics import Flat
from directqe.text.words import locate


class Span(TypedDict):
    """A run of BAD words: `text` is `mt[start:end]`, in the MT as it was given."""

    start: int
    end: int
    text: str


class Prediction(TypedDict):
    """A line of `directqe predict`. What comes from a head that was never trained is None."""

    score: float | None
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


def by_sentence(examples: Sequence[Example], flat: Flat) -> Iterator[dict[Level, Any]]:
    """Undo `metrics.flatten`: each example's own values."""
    parts = {
        level: np.split(values, np.cumsum([tag_count(example, level) for example in examples]))
        for level, values in flat.items()
    }
    for index in range(len(examples)):
        yield {
            level: values[index].item() if level == "sentence" else values[index].tolist()
            for level, values in parts.items()
        }


def relabel(examples: Sequence[Example], decided: Flat) -> Iterator[Example]:
    """The examples with predicted labels in place of any that they had."""
    for example, labels in zip(examples, by_sentence(examples, decided), strict=True):
        yield replace(example, **{field: labels.get(level) for level, field in LABEL_FIELDS.items()})  # type: ignore[arg-type]


def describe(record: Record, labelled: Example, probabilities: list[float] | None) -> Prediction:
    def names(tags: list[bool] | None) -> list[str] | None:
        return None if tags is None else tag_names(tags)

    return Prediction(
        score=None if labelled.score is None else round(labelled.score, 6),
        src=record.text("src"),
        mt=record.text("mt"),
        words=labelled.mt,
        tags=names(labelled.tags),
        probs=probabilities and [round(probability, 4) for probability in probabilities],
        gap_tags=names(labelled.gap_tags),
        source_words=labelled.src,
        source_tags=names(labelled.source_tags),
        spans=None if labelled.tags is None else error_spans(record.text("mt"), labelled.mt, labelled.tags),
        input=record.other,
    )


def error_spans(mt: str, words: Sequence[str], tags: Sequence[bool]) -> list[Span]:
    spans = []
    for is_bad, run in groupby(zip(tags, locate(mt, words), strict=True), key=lambda word: word[0]):
        if is_bad:
            offsets = [offset for _, offset in run]
            start, end = offsets[0][0], offsets[-1][1]
            spans.append(Span(start=start, end=end, text=mt[start:end]))
    return spans
