"""The review page: every segment of a job, worst first, for the person who has to mend them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any, TextIO

from directqe.formats.record import Reading, Record
from directqe.prediction.result import Prediction
from directqe.prediction.segments import languages_of
from directqe.prediction.wording import findings
from directqe.report.templates import template
from directqe.text.display import inert
from directqe.text.words import length, locate

Piece = tuple[str, str]  # of a text, with the class that colours it
Mark = tuple[int, int, str]


def write_review(
    results: Iterable[tuple[Record, Prediction]], reading: Reading, threshold: float | None, out: TextIO
) -> None:
    segments, name = [], "no segments"
    for record, prediction in results:
        name = Path(str(record.where("mt").file)).name
        if record.has("src") or record.has("mt"):
            segments.append(_segment(record, prediction, reading))
    segments.sort(key=lambda segment: (segment["verdict"] == "critical", segment["score"] or 0), reverse=True)
    totals: dict[str, dict[str, int]] = defaultdict(lambda: {"segments": 0, "words": 0})
    for segment in segments:
        totals[segment["verdict"]]["segments"] += 1
        totals[segment["verdict"]]["words"] += segment["words"]
    kinds = sorted({kind for segment in segments for kind in segment["kinds"]})
    page = template("review.html")
    out.write(page.render(name=name, threshold=threshold, totals=totals, kinds=kinds, segments=segments))


def _segment(record: Record, prediction: Prediction, reading: Reading) -> dict[str, Any]:
    found, place = findings(prediction), record.where("mt")
    marks: dict[str, list[Mark]] = {"src": [], "mt": _spans_and_gaps(prediction)}
    for issue in prediction["issues"]:
        marks[issue["side"]].append((issue["start"], issue["end"], "critical" if issue["critical"] else "major"))
    marked = {"marked words" for span in prediction["spans"] or []} | {
        "missing words" for start, end, _ in marks["mt"] if start == end
    }
    return {
        "place": inert(str(record.other.get("id") or f"{place.counted_in} {place.number}")),
        "score": prediction["score"] and round(prediction["score"], 3),
        "verdict": "critical" if prediction["critical"] else prediction["verdict"] or "not critical",
        "words": round(length([word for word in prediction["source_words"] if any(map(str.isalnum, word))])),
        "languages": languages_of(record, reading),
        "src": _pieces(prediction["src"], marks["src"]),
        "mt": _pieces(prediction["mt"], marks["mt"]),
        "findings": [inert(sentence) for _, sentence in found],
        "kinds": sorted({kind for kind, _ in found} | marked),
    }


def _spans_and_gaps(prediction: Prediction) -> list[Mark]:
    marks = [(span["start"], span["end"], span["severity"] or "major") for span in prediction["spans"] or []]
    if "BAD" in (gaps := prediction["gap_tags"] or []) and prediction["words"]:
        places = [0, *(end for _, end in locate(prediction["mt"], prediction["words"]))]
        marks += [(place, place, "gap") for place, tag in zip(places, gaps, strict=True) if tag == "BAD"]
    return marks


def _pieces(text: str, marks: list[Mark]) -> list[Piece]:
    """Where marks overlap, the last counts. An empty one is a piece of its own."""
    cuts = sorted({0, len(text), *(place for start, end, _ in marks for place in (start, end))})
    pieces = [(start, 0, "", kind) for start, end, kind in marks if start == end]
    for left, right in pairwise(cuts):
        kind = next((kind for start, end, kind in reversed(marks) if start <= left < end), "")
        pieces.append((left, 1, inert(text[left:right]), kind))
    return [(part, kind) for _, _, part, kind in sorted(pieces)]
