"""`directqe predict --out` in the input's own format: a copy of the file, with the results in it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from directqe.errors import unexpected
from directqe.formats.opening import ending, format_of
from directqe.formats.record import Record, Remarks
from directqe.prediction.result import Prediction
from directqe.prediction.wording import remark


def check_same_format(files: Mapping[str, Path], out: Path) -> None:
    if "table" not in files or format_of(files["table"]) != format_of(out):
        found = " and ".join(map(str, files.values()))
        raise unexpected(out, f"a --table in the same format, as .{ending(out)} is written as a copy of it", found)


def remarks_by_unit(results: Iterable[tuple[Record, Prediction]]) -> Iterator[Remarks]:
    """For each unit in turn, from the first. A segment with no translation gets no remark."""
    count = 0
    for unit, own_results in groupby(results, lambda result: result[0].unit):
        yield from ([] for _ in range(count, unit))
        yield [(record, remark(prediction)) for record, prediction in own_results if record.has("mt")]
        count = unit + 1
