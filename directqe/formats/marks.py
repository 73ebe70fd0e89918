"""Error spans as offsets, from Google's MQM layout (a row for each error, marked as `<v>...</v>`) or from ours."""

import re
from collections.abc import Iterable

from directqe.formats.record import Cell, Place, Record

_MARK = re.compile("(</?v>)")
_SAME_RATING = ("system", "doc", "doc_id", "seg_id", "rater")
NO_ERROR = ("no-error", "no_error", "neutral")
SEVERITIES = (*NO_ERROR, "minor", "major", "critical")


def marks_to_offsets(record: Record) -> None:
    """Take the marks out of both texts, and give the MT's as WMT23 does. With none, the row may have no labels."""
    spans = {role: _unmark(record, role) for role in ("src", "mt") if role in record.cells}
    severity = "-".join(record.text("severity").lower().split())
    if not any(spans.values()) and severity not in NO_ERROR:
        return
    offsets = spans.get("mt") or [(-1, -1)]
    record.cells |= _span_cells([(start, end, severity or "error") for start, end in offsets], record.place)
    record.is_one_error = True


def listed_spans(value: object, place: Place) -> dict[str, Cell]:
    """From the `spans` of a prediction. Any other value is no label."""
    if not isinstance(value, list):
        return {}
    if not all(isinstance(span, dict) and {"start", "end"} <= span.keys() for span in value):
        return {}
    spans = [(span["start"], span["end"], span.get("severity") or "error") for span in value]
    return _span_cells(spans or [(-1, -1, NO_ERROR[0])], place)


def _span_cells(spans: list[tuple[int, int, str]], place: Place) -> dict[str, Cell]:
    columns = zip(("start", "end", "severity"), zip(*spans, strict=True), strict=True)
    return {role: Cell(" ".join(map(str, values)), place) for role, values in columns}


def _unmark(record: Record, role: str) -> list[tuple[int, int]]:
    text, spans, start = "", [], None
    for part in _MARK.split(record.text(role)):
        if part == "<v>":
            start = len(text)
        elif part != "</v>":
            text += part
        elif start is not None:
            spans.append((start, len(text)))
            start = None
    record.cells[role] = Cell(text, record.place)
    return spans if start is None else [*spans, (start, len(text))]


def gather_errors(records: Iterable[Record]) -> dict[int, Record]:
    """The records by their number. Rows that mark errors in one rating of one translation become the first of them."""
    gathered: dict[int, Record] = {}
    first_rows: dict[tuple[object, ...], Record] = {}
    for number, record in enumerate(records):
        first = record
        if record.is_one_error:
            rating = (record.text("src"), record.text("mt"), *(str(record.other.get(name)) for name in _SAME_RATING))
            first = first_rows.setdefault(rating, record)
        if first is record:
            gathered[number] = record
            continue
        for role in ("start", "end", "severity"):
            first.cells[role] = Cell(f"{first.text(role)} {record.text(role)}", first.place)
    return gathered
