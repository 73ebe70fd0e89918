"""Error spans: ranges of the MT's characters, each with a severity."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from directqe.errors import unexpected
from directqe.formats.marks import NO_ERROR
from directqe.formats.record import Record


class ErrorSpan(NamedTuple):
    start: int
    end: int
    severity: str  # as the file names it, in lower case


def read_spans(record: Record) -> list[ErrorSpan]:
    """Ends are exclusive, an empty span marks one position, and -1 is no span."""
    starts, ends, severities = (record.text(role).lower().split() for role in ("start", "end", "severity"))
    offsets = " ".join(starts + ends)
    if len(starts) != len(ends) or not re.fullmatch(r"(-1|\d{1,9})( (-1|\d{1,9}))*", offsets):
        raise unexpected(record.where("start"), "as many end offsets as start offsets", repr(offsets[:80]))
    if len(severities) != len(starts):
        severities = ["error"] * len(starts)
    spans, length = [], len(record.text("mt"))
    for start, end, severity in zip(map(int, starts), map(int, ends), severities, strict=True):
        if start > length or end < start:
            raise unexpected(record.where("start"), f"a span in the MT's {length} characters", f"{start} to {end}")
        if start >= 0 and severity not in NO_ERROR:
            spans.append(ErrorSpan(start, max(end, start + 1), severity))
    return spans


def listed_severities(record: Record) -> list[str]:
    """Of every error, with those that have no span in the MT, such as omissions."""
    return [severity for severity in record.text("severity").lower().split() if severity not in NO_ERROR]


def character_severities(spans: Iterable[ErrorSpan], length: int) -> np.ndarray:
    """For each character and for the end, as `metrics.span_overlaps` takes them. An unnamed severity is major."""
    severities = np.zeros(length + 1, int)
    for span in sorted(spans, key=lambda span: span.severity != "minor"):
        severities[span.start : span.end] = 1 if span.severity == "minor" else 2
    return severities
