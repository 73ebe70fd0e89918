"""TSV and CSV, with or without a header."""

import csv
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from directqe.errors import unexpected
from directqe.formats import columns as naming
from directqe.formats.columns import Columns
from directqe.formats.lines import Line, is_pipe, read_lines, write_originals
from directqe.formats.marks import SEVERITIES
from directqe.formats.record import Document, Place, Record
from directqe.streams import as_they_come

_SEPARATORS = "\t,;|"
_ESCAPED_CELL = re.compile(r'"[^"]*(""[^"]*)+"')


class _Layout(NamedTuple):
    columns: Columns
    separator: str
    is_quoted: bool
    head: int  # lines of title and header


class Tsv(Document):
    is_csv = False

    def records(self) -> Iterator[Record]:
        return self._read()[1]

    def copy(self, units: Container[int], outs: Sequence[BinaryIO]) -> None:
        head, records = self._read()
        rows = (record.original for record in records if record.unit in units)
        write_originals(chain([head], rows), outs[0], self.reading.encoding)

    def _read(self) -> tuple[str, Iterator[Record]]:
        """The text above the first row, and the records."""
        top, lines = self._top_and_rest()
        layout = self._layout(top)
        self.say(f"{'' if layout.head else 'no header; '}{layout.columns}")
        head = "".join(line.original for line in top[: layout.head])
        if not head and top and top[0].original.startswith("\ufeff"):  # the mark is the file's, and not the row's
            head, top[0] = "\ufeff", top[0]._replace(original=top[0].original[1:])
        rows = _rows(chain(top[layout.head :], lines), layout)
        return head, (_record(unit, own_lines, cells, layout) for unit, (own_lines, cells) in enumerate(rows))

    def _top_and_rest(self) -> tuple[list[Line], Iterator[Line]]:
        """The writer of a pipe may be waiting for an answer, so there the top ends at a pause after a row of cells."""
        lines = read_lines(self.path, self.reading.encoding)
        if not is_pipe(self.path):
            return list(islice(lines, naming.TOP_ROWS)), lines
        parts, top = as_they_come(lines, naming.TOP_ROWS), list[Line]()
        for part in parts:
            top += part
            if len(top) >= naming.TOP_ROWS or any("\t" in line.text for line in top):
                break
        return top, chain.from_iterable(parts)

    def _layout(self, top: Sequence[Line]) -> _Layout:
        tables = {separator: [_top_cells(line.text, separator) for line in top] for separator in _SEPARATORS}
        for separator, rows in tables.items():
            if (place := naming.find_header(rows, self.reading)) is not None:
                if fault := top[place].fault:
                    raise fault
                columns = Columns(naming.without_blank_end(rows[place]), self.reading, top[place].place)
                is_quoted = self.is_csv or separator != "\t" or '"' in top[place].text  # then it is a CSV with tabs
                return _Layout(columns, separator, is_quoted, place + 1)
        return self._layout_without_header(top, tables)

    def _layout_without_header(self, top: Sequence[Line], tables: dict[str, list[list[str]]]) -> _Layout:
        has_tabs = not self.is_csv or any("\t" in line.text for line in top)
        is_pairs = has_tabs and not self.reading.columns and self.reading.purpose.needs[0] == ("src",)
        if not is_pairs and not naming.are_numbered(self.reading):
            raise (top and top[0].fault) or naming.no_header(Place(self.path, 1), self.reading, tables["\t"])
        separator = "\t" if has_tabs else max(tables, key=lambda sign: _columns_in_every_row(tables[sign]))
        rows = [tsv_cells(line.text) for line in top] if has_tabs else tables[separator]
        return _Layout(Columns.without_header(rows, self.reading, self.path), separator, not has_tabs, 0)


class Csv(Tsv):
    is_csv = True


def tsv_cells(text: str) -> list[str]:
    """A quote is text, except in a cell that a spreadsheet or pandas wrapped in quotes, doubling those inside."""
    cells = text.split("\t")
    if '""' not in text:
        return cells
    return [cell[1:-1].replace('""', '"') if _ESCAPED_CELL.fullmatch(cell) else cell for cell in cells]


def _top_cells(text: str, separator: str) -> list[str]:
    return next(csv.reader([text[: csv.field_size_limit()].replace("\r", " ")], delimiter=separator), [])


def _columns_in_every_row(rows: Sequence[Sequence[str]]) -> int:
    return min((len(row) for row in rows if row), default=0)


def _rows(lines: Iterable[Line], layout: _Layout) -> Iterator[tuple[list[Line], list[str]]]:
    """The lines of each row, and its cells."""
    if not layout.is_quoted:
        yield from (([line], tsv_cells(line.text)) for line in lines)
        return
    taken: list[Line] = []

    def texts() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line.text + "\n"

    reader = csv.reader(texts(), delimiter=layout.separator, strict=True)
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            fault = unexpected(taken[0].place, "a CSV row with balanced quotes", error)
            if len(taken) > 1:  # there is no telling where the next row starts
                raise fault from None
            cells, taken[0] = [], taken[0]._replace(fault=fault)
        yield taken.copy(), cells
        taken.clear()


def _record(unit: int, lines: list[Line], cells: list[str], layout: _Layout) -> Record:
    place, width = lines[0].place, len(layout.columns.names)
    original, fault = lines[0].original, lines[0].fault
    for line in lines[1:]:
        original, fault = original + line.original, fault or line.fault
    if not fault and len(cells) != width and not _is_whole(cells, layout.columns):
        expected = f"{width} columns" + (", as in the header" if layout.head else "")
        advice = f". {naming.HOW_TO_CHOOSE}" if not layout.head and len(cells) > width else ""
        fault = unexpected(place, expected, f"{len(cells)}{advice}")
    if fault:
        return Record(place, unit, original, fault=fault)
    record = layout.columns.record(cells + [""] * (width - len(cells)), place, unit, original)
    if len(cells) > width:
        record.other |= {f"column_{number}": cell for number, cell in enumerate(cells[width:], width + 1) if cell}
    return record


def _is_whole(cells: list[str], columns: Columns) -> bool:
    """Whether a row of another width has lost no text and has no cell out of place.

    Google's MQM files have a comment in some rows only. The severity before it shows that the rest is in place.
    """
    width, last = len(columns.names), max(columns.roles.values())
    if last == columns.roles.get("severity") and last < len(cells) and cells[last].lower() in SEVERITIES:
        return True
    return not "".join(cells[width:] if len(cells) > width else cells).strip()
