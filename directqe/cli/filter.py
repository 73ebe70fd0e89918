"""`directqe filter`: a corpus split in two, with every row as it came."""

import sys
from collections.abc import Mapping
from pathlib import Path

from directqe.cli.inputs import open_input, rereadable
from directqe.cli.scorer import Scorer
from directqe.errors import DirectQEError, unexpected
from directqe.formats.opening import ending, format_of
from directqe.outputs import command_outputs
from directqe.prediction.filter import Units, choose, score_units
from directqe.prediction.segments import survey, within_limits
from directqe.storage import with_ending
from directqe.text.display import inert


def filter_pairs(
    scorer: Scorer,
    files: Mapping[str, Path],
    keep: Path,
    rest: Path,
    *,
    threshold: float | None,
    share: float | None,
    force: bool,
) -> None:
    if (threshold is None) == (share is None):
        raise DirectQEError("give either --threshold or --share")
    kept_paths, rest_paths = _output_paths(files, keep), _output_paths(files, rest)
    with (
        command_outputs("filter", kept_paths + rest_paths, [*files.values(), *scorer.files], force) as outputs,
        rereadable(files) as copies,
    ):
        document = open_input(copies, scorer.reading)
        found = survey(document, scorer.tokenized, odd_rows_allowed=True)
        total = found.rows - found.blank - found.odd
        scores = score_units(within_limits(document, scorer.tokenized), lambda rows: scorer.predict(rows, total))
        is_kept = choose(scores, threshold, share)
        for paths, kept in ((kept_paths, True), (rest_paths, False)):
            document.copy(Units(is_kept, kept), [outputs.binary(path) for path in paths])
    print(f"kept {is_kept.sum():,} of {len(is_kept):,} pairs", file=sys.stderr)
    if found.blank:
        print(f"{found.blank:,} with a blank side went to the rest", file=sys.stderr)
    if found.odd:
        print(
            inert(f"{found.odd:,} odd or over-long went to the rest. The first: {found.first_fault}"), file=sys.stderr
        )


def _output_paths(files: Mapping[str, Path], out: Path) -> list[Path]:
    if "table" not in files:
        return [with_ending(out, role) for role in files]
    if format_of(out) and format_of(files["table"]) not in (None, format_of(out)):
        raise unexpected(out, f"the ending of {files['table']}, whose rows are copied as they are", f".{ending(out)}")
    return [out]
