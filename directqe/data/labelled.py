"""From a record to an example: its words, and whichever labels its cells give or imply."""

import math
import re

from rapidfuzz.distance import Indel

from directqe.data.example import Example
from directqe.data.tags import TagLayout, parse_tags
from directqe.errors import unexpected
from directqe.formats.marks import NO_ERROR
from directqe.formats.record import Cell, Record
from directqe.text import labels
from directqe.text.languages import Languages
from directqe.text.words import canonical, checked_tokenize, locate, sentence_key


def read_example(record: Record, languages: Languages, tokenized: bool, layout: TagLayout) -> Example:
    """The score is as the file has it. Tags are the file's, or else the post-edit's, or else those of error spans."""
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
    example = Example(src=list(map(canonical, src)), mt=list(map(canonical, mt)), ref=list(map(canonical, pe)) or None)
    read_labels(example, record, layout)
    if example.tags is None and example.ref:
        example.tags, example.gap_tags = labels.tag(example.mt, example.ref)
    elif example.tags is None and record.has("start") and not has_tags:
        example.tags = _tags_from_spans(record, mt)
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
    if record.has("score"):
        example.score = _parse_score(record.cells["score"])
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


def _parse_score(cell: Cell) -> float:
    """A finite number, with a decimal point or a decimal comma."""
    text = cell.text.strip().replace(",", ".").replace("\u2212", "-")
    if not re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", text) or not math.isfinite(float(text)):
        raise unexpected(cell, "a score that is a finite number", repr(cell.text[:80]))
    return float(text)


def _tags_from_spans(record: Record, words: list[str]) -> list[bool]:
    """A word is BAD if it overlaps a span."""
    spans = _error_spans(record)
    offsets = locate(record.text("mt"), words)
    return [any(start < span_end and span_start < end for span_start, span_end in spans) for start, end in offsets]


def _error_spans(record: Record) -> list[tuple[int, int]]:
    """Offsets in the MT. Ends are exclusive, an empty span marks one position, and -1 is no span."""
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
            spans.append((start, max(end, start + 1)))
    return spans
