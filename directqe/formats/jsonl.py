"""JSON lines: an object on each line."""

import json
from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

from directqe.errors import DirectQEError, unexpected
from directqe.formats.columns import KeyedColumns
from directqe.formats.lines import Line, read_lines, write_originals
from directqe.formats.record import Document, Record

MAX_DEPTH = 50
_ROWS_FOR_KEYS = 100


class JsonLines(Document):
    def records(self) -> Iterator[Record]:
        rows = ((line, _parse(line)) for line in read_lines(self.path, self.reading.encoding))
        top = list(islice(rows, _ROWS_FOR_KEYS))
        objects = [row for _, row in top if isinstance(row, dict) and row]
        if not objects:
            faults = (row for _, row in top if isinstance(row, DirectQEError))
            raise next(faults, unexpected(self.path, "a JSON object on each line", "none"))
        keyed = KeyedColumns(objects, self.reading, self.path)
        self.say(str(keyed.columns))
        for unit, (line, row) in enumerate(chain(top, rows)):
            if isinstance(row, DirectQEError):
                yield Record(line.place, unit, line.original, fault=row)
            else:
                yield keyed.record(row, line.place, unit, line.original)

    def copy(self, units: Container[int], outs: Sequence[BinaryIO]) -> None:
        lines = enumerate(read_lines(self.path, self.reading.encoding))
        write_originals((line.original for unit, line in lines if unit in units), outs[0], self.reading.encoding)


def _parse(line: Line) -> dict[str, Any] | DirectQEError:
    too_deep = f"JSON nested at most {MAX_DEPTH} deep"
    if line.fault or not line.text.strip():
        return line.fault or {}
    try:
        row = json.loads(line.text)
        if line.text.count("[") + line.text.count("{") > MAX_DEPTH and _is_deeper(row, MAX_DEPTH):
            return unexpected(line.place, too_deep, "deeper")
        if "\\u" in line.text:
            json.dumps(row, ensure_ascii=False).encode()
    except RecursionError:
        return unexpected(line.place, too_deep, "deeper")
    except UnicodeEncodeError as error:
        return unexpected(line.place, "text", f"the lone surrogate {error.object[error.start]!r}")
    except ValueError:
        row = None
    return row if isinstance(row, dict) else unexpected(line.place, "a JSON object", repr(line.text[:80]))


def _is_deeper(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(child, depth - 1) for child in children)
