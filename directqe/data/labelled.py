"""From a record to an example: its words, and whichever labels its cells give or imply."""

import math
import re

from rapidfuzz.distance import Indel

from directqe.data.spans import read_spans
from directqe.data.tags import TagLayout, parse_tags
from directqe.errors import unexpected
from directqe.example import Example
from directqe.formats.record import Cell, Record
from directqe.targets import SEVERITY
from directqe.text import labels
from directqe.text.languages import Languages
from directqe.text.words import canonical_forms, checked_tokenize, locate, sentence_key

_CRITICAL, _NOT_CRITICAL = ("err", "1", "1.0", "true", "yes"), ("not", "0", "0.0", "false", "no")
_MQM_PENALTIES = {"minor": 1, "major": 5, "critical": 10}


def read_example(record: Record, languages: Languages, tokenized: bool, layout: TagLayout) -> Example:
    """Scores are as the file has them. Tags are the file's, or else the post-edit's, or else those of error spans."""
    has_tags = not record.cells.keys().isdisjoint(("tags", "gap_tags", "source_tags"))
    tokenized = tokenized or (has_tags and "words" not in record.cells)

    def words(role: str, language: str | None, listed_in: str = "") -> list[str]:
        if has_tags and record.has(listed_in):
            _check_same_text(record, role, listed_in)
            return checked_tokenize(record.text(listed_in), None, True, record.where(listed_in))
        is_tokenized = tokenized or (role == "src" and record.has("source_tags"))
        return checked_tokenize(record.text(role), language, is_tokenized, record.where(role))

    src = words("src", languages[0], listed_in="source_words")
    mt, pe = words("mt", languages[1], listed_in="words"), words("pe", languages[1])
    example = Example(src=canonical_forms(src), mt=canonical_forms(mt), ref=canonical_forms(pe) or None)
    read_labels(example, record, layout)
    if example.tags is None and example.ref:
        example.tags, example.gap_tags = labels.tag(example.mt, example.ref)
    elif example.tags is None and record.has("start") and not has_tags:
        _label_from_spans(example, record, mt)
    return example


def _check_same_text(record: Record, role: str, listed_in: str) -> None:
    """Loosely, as a tokeniser may have escaped or normalised a few characters."""
    text, listed = (sentence_key([record.text(name).removesuffix("<EOS>")]) for name in (role, listed_in))
    if text and text != listed and Indel.normalized_similarity(text, listed) < 0.5:
        raise unexpected(
            record.where(listed_in), f"the words of {record.where(role)}", repr(record.text(listed_in)[:80])
        )


def read_labels(example: Example, record: Record, layout: TagLayout) -> Example:
    """A blank cell is a missing label."""
    for role in filter(record.has, ("score", "da", "mqm")):
        setattr(example, role, parse_score(record.cells[role]))
    if record.has("critical"):
        example.critical = parse_yes_or_no(record.cells["critical"])
    if record.has("tags"):
        example.tags, example.gap_tags = layout.parse(record.cells["tags"], len(example.mt))
    if record.has("gap_tags"):
        example.gap_tags = parse_tags(record.cells["gap_tags"], len(example.mt) + 1, "gap")
    if record.has("source_tags"):
        example.source_tags = parse_tags(record.cells["source_tags"], len(example.src), "source word")
    return example


def label_from_post_edit(example: Example) -> Example:
    """Fill in the score and the MT's tags where they are missing."""
    assert example.ref is not None
    if example.score is None:
        example.score = labels.hter(example.mt, example.ref)
    if example.tags is None:
        example.tags, example.gap_tags = labels.tag(example.mt, example.ref)
    return example


def label_from_severities(example: Example, severities: list[str], *, needs_score: bool) -> None:
    """The MQM score is the errors' penalty for each word, as in WMT22. A major error may or may not be critical."""
    penalties = [_MQM_PENALTIES.get(severity, _MQM_PENALTIES["major"]) for severity in severities]
    if needs_score:
        example.mqm = min(sum(penalties) / max(len(example.mt), 1), 1.0)
    if example.critical is None and (worst := max(penalties, default=0)) != _MQM_PENALTIES["major"]:
        example.critical = worst == _MQM_PENALTIES["critical"]


def parse_score(cell: Cell) -> float:
    """A finite number, with a decimal point or a decimal comma."""
    text = cell.text.strip().replace(",", ".").replace("\u2212", "-")
    if not re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", text) or not math.isfinite(float(text)):
        raise unexpected(cell, "a score that is a finite number", repr(cell.text[:80]))
    return float(text)


def parse_yes_or_no(cell: Cell) -> bool:
    if (text := cell.text.strip().lower()) not in _CRITICAL + _NOT_CRITICAL:
        raise unexpected(cell, "ERR or NOT, 1 or 0, true or false, or yes or no", repr(cell.text[:80]))
    return text in _CRITICAL


def _label_from_spans(example: Example, record: Record, words: list[str]) -> None:
    """A word is BAD if it overlaps a span, and as severe as the worst that it overlaps."""
    spans, values = read_spans(record), SEVERITY.class_values
    by_word = [
        [span.severity for span in spans if start < span.end and span.start < end]
        for start, end in locate(record.text("mt"), words)
    ]
    example.tags = list(map(bool, by_word))
    if record.has("severity") and all(span.severity in values for span in spans):
        example.severity = [max((values[name] for name in severities), default=None) for severities in by_word]
