"""`directqe threshold`: the score up to which segments may go out unread, from a sample that people have checked."""

import json
import logging
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from directqe.cli.inputs import open_input, rereadable
from directqe.cli.scorer import Scorer
from directqe.data.labelled import parse_score, parse_yes_or_no
from directqe.errors import DirectQEError, unexpected
from directqe.formats.opening import of_pair
from directqe.formats.record import SCORING, Document, Record
from directqe.prediction import risk_control
from directqe.prediction.result import badness
from directqe.prediction.risk_control import CONFIDENCE, GRID, USUAL_MAX_HTER, USUAL_RISK, Curve
from directqe.prediction.seen import are_seen, read_seen
from directqe.prediction.segments import is_blank, languages_of, survey
from directqe.text.labels import hter
from directqe.text.words import canonical_words

log = logging.getLogger(__name__)

_BY_HTER = SCORING._replace(also=(*SCORING.also, "pe", "score"))
_SHOWN = 15  # thresholds, at the most


def choose_threshold(
    scorer: Scorer, files: Mapping[str, Path], *, max_hter: float | None, column: str | None, risk: float | None
) -> dict[str, Any]:
    """A segment is unacceptable if its HTER is over `max_hter`, or else if the `column` says so."""
    if column and max_hter is not None:
        raise DirectQEError("give either --max-hter or --unacceptable")
    if not 0 < (risk := USUAL_RISK if risk is None else risk) < 1:
        raise unexpected("--risk", "a share between 0 and 1, such as 0.1", risk)
    limit = USUAL_MAX_HTER if max_hter is None else max_hter
    columns = {
        **scorer.reading.columns,
        **({"critical": int(column) if column.isdecimal() else column} if column else {}),
    }
    reading = replace(scorer.reading, purpose=SCORING if column else _BY_HTER, columns=columns)
    with rereadable(files) as copies:
        document = open_input(copies, reading)
        survey(document, scorer.tokenized)
        records = _unseen(_labelled(document, ["critical"] if column else ["pe", "score"]), scorer, document.path)
    is_unacceptable = np.array(
        [parse_yes_or_no(row.cells["critical"]) if column else _hter(row, scorer) > limit for row in records]
    )
    scores = np.array(list(map(badness, scorer.predict(records, len(records)))))
    about = {"unacceptable": f"marked in {column}" if column else f"HTER over {limit:g}", "risk": risk}
    return about | _findings(scores, is_unacceptable, risk)


def _labelled(document: Document, roles: list[str]) -> list[Record]:
    rows = [replace(record, original=None) for record in of_pair(document) if not is_blank(record)]
    labelled = [record for record in rows if any(map(record.has, roles))]
    if not labelled:
        raise unexpected(document.path, "translations with their post-edits, HTER or --unacceptable marks", "none")
    if len(labelled) < len(rows):
        document.say(f"{len(rows) - len(labelled):,} segments are left out, as nothing says how good they are")
    return labelled


def _unseen(records: list[Record], scorer: Scorer, where: Path) -> list[Record]:
    """A model is too sure of what it was trained on, so such rows would make the risk look low."""
    if (seen := read_seen(scorer.folder)) is None:
        log.warning("This model has no record of its training data. Make sure that none of these rows was in it.")
        return records
    is_seen = are_seen(([record.text("src")] for record in records), seen)
    if is_seen.mean() > 0.5:
        found = f"{is_seen.sum():,} of {len(records):,} that it was trained on. Use others, such as its test set."
        raise unexpected(where, "segments that are new to the model", found)
    if is_seen.any():
        log.info("%s segments are left out, as the model was trained on their sources", f"{is_seen.sum():,}")
    return [record for record, was_seen in zip(records, is_seen, strict=True) if not was_seen]


def _hter(record: Record, scorer: Scorer) -> float:
    if record.has("pe"):
        language = languages_of(record, scorer.reading)[1]
        return hter(*(canonical_words(record.text(role), language, scorer.tokenized) for role in ("mt", "pe")))
    if not 0 <= (score := parse_score(record.cells["score"])) <= 2:  # TER can pass 1
        raise unexpected(record.where("score"), "HTER, from 0 (good) to 1 (bad)", score)
    return score


def _findings(scores: np.ndarray, is_unacceptable: np.ndarray, risk: float) -> dict[str, Any]:
    curve, threshold = Curve.of(scores, is_unacceptable), risk_control.loosest_threshold(scores, is_unacceptable, risk)
    points = zip(GRID.tolist(), curve.passed.tolist(), curve.unacceptable.tolist(), strict=True)
    return {
        "confidence": CONFIDENCE,
        "threshold": threshold,
        "segments": curve.rows,
        "segments_needed": risk_control.rows_needed(curve, risk) if threshold is None else None,
        "curve": [dict(zip(("threshold", "passed", "unacceptable"), point, strict=True)) for point in points],
    }


def show(findings: Mapping[str, Any], as_json: bool) -> None:
    """With no threshold, the curve is shown all the same, and then the reason is an error."""
    print(json.dumps(findings) if as_json else "\n".join(_table(findings)))
    if findings["threshold"] is None:
        raise DirectQEError(_why_none(findings))
    if not as_json:
        print(
            f"\nUse --threshold {findings['threshold']:g}. With {CONFIDENCE:.0%} confidence, at most "
            f"{100 * findings['risk']:g}% of the segments that it passes are unacceptable, in text like this."
        )


def _table(findings: Mapping[str, Any]) -> list[str]:
    curve, total = findings["curve"], findings["segments"]
    rising = [point for point in curve if 0 < point["passed"] < curve[-1]["passed"]]
    rising.append(curve[-1])
    chosen = [point for point in curve if point["threshold"] == findings["threshold"]]
    shown = {point["threshold"]: point for point in [*rising[:: math.ceil(len(rising) / _SHOWN)], curve[-1], *chosen]}
    lines = [f"{total:,} segments. Unacceptable: {findings['unacceptable']}. Critical segments never pass.\n"]
    lines.append("threshold   passed   unacceptable among them")
    for threshold, point in sorted(shown.items()):
        counts = f"({point['unacceptable']:,} of {point['passed']:,})" + " <-" * (point in chosen)
        risk = point["unacceptable"] / max(point["passed"], 1)
        lines.append(f"{threshold:9.3f} {point['passed'] / total:8.0%} {risk:8.1%}  {counts}")
    return lines


def _why_none(findings: Mapping[str, Any]) -> str:
    wanted, needed = f"a risk of at most {100 * findings['risk']:g}%", findings["segments_needed"]
    if needed:
        return (
            f"{findings['segments']:,} segments are too few to show {wanted}. At the rates above, it would take "
            f"about {needed:,}. Add more, or allow a higher --risk."
        )
    return (
        f"No threshold has {wanted} among these segments. Showing it takes at least "
        f"{risk_control.fewest_passed(findings['risk']):,} that pass, with none unacceptable. "
        "Allow a higher --risk, or train the model on other post-edits of this kind."
    )
