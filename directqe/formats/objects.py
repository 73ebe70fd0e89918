"""Python's own containers as records: pairs, dicts, data frames and generators."""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import zip_longest
from typing import Any

import pyarrow as pa

from directqe.errors import unexpected
from directqe.formats.columns import KeyedColumns
from directqe.formats.record import Cell, Place, Reading, Record

_ENDED = object()


def side_by_side(sources: object, translations: object) -> Iterator[tuple[Any, Any]]:
    sides = [_in_order(side, "a list of sources and a list of translations") for side in (sources, translations)]
    for count, pair in enumerate(zip_longest(*sides, fillvalue=_ENDED)):
        if pair[0] is _ENDED:
            raise unexpected("predict", f"{count} translations, one for each source", "more")
        if pair[1] is _ENDED:
            total = count + 1 + sum(1 for _ in sides[0])
            raise unexpected("predict", f"{total} translations, one for each source", count)
        yield pair


def records_of(rows: object, reading: Reading) -> Iterator[Record]:
    """Each row is a (source, translation) pair, or a dict with the columns of a table."""
    keyed = None
    for unit, row in enumerate(_rows(rows)):
        place = Place("predict", unit + 1, "pair")
        if isinstance(row, Mapping):
            keyed = keyed or KeyedColumns([row], reading, place)
            record = keyed.record(row, place, unit, row)
        else:
            record = Record(place, unit, row, _cells(row, place))
        if record.fault:
            raise record.fault
        for cell in record.cells.values():
            _check_encodable(cell)
        yield record


def _rows(rows: Any) -> Iterator[Any]:
    if _is_data_frame(rows):
        dicts: list[Any] = rows.to_dict("records") if hasattr(rows, "iloc") else pa.table(rows).to_pylist()
        return iter(dicts)
    if isinstance(rows, Mapping) and rows and all(isinstance(column, list | tuple) for column in rows.values()):
        if len(set(map(len, rows.values()))) > 1:
            raise unexpected("predict", "columns of one length", [len(column) for column in rows.values()])
        return (dict(zip(rows, values, strict=True)) for values in zip(*rows.values(), strict=True))
    return _in_order(rows, "pairs, dicts or a data frame")


def _is_data_frame(rows: object) -> bool:
    """pandas', Arrow's or Polars'."""
    return hasattr(rows, "columns") and hasattr(rows, "__arrow_c_stream__")


def _in_order(items: object, expected: str) -> Iterator[Any]:
    """Iterating a string, a dict, a set or a frame would give letters, keys, any order or the columns' names."""
    if isinstance(items, str):
        raise unexpected("predict", expected, "a single string")
    is_unordered = isinstance(items, set | frozenset | Mapping)
    if is_unordered or isinstance(items, bytes) or _is_data_frame(items) or not isinstance(items, Iterable):
        raise unexpected("predict", expected, f"a {type(items).__name__}")
    return iter(items)


def _cells(row: Any, place: Place) -> dict[str, Cell]:
    is_sequence = isinstance(row, Iterable) and not isinstance(row, str | bytes | Set)
    texts = list(row) if is_sequence else []
    if len(texts) != 2 or not all(isinstance(text, str) for text in texts):
        raise unexpected(place, "two strings", repr(row)[:80])
    return {"src": Cell(str(texts[0]), place), "mt": Cell(str(texts[1]), place)}


def _check_encodable(cell: Cell) -> None:
    try:
        cell.text.encode()
    except UnicodeEncodeError as error:
        raise unexpected(cell, "text", f"the lone surrogate {cell.text[error.start]!r}") from None
