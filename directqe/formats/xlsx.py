"""Excel workbooks. Each visible sheet that has the columns is read."""

import warnings
import zipfile
from collections.abc import Container, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, count, groupby, islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.utils.exceptions import InvalidFileException

from directqe.errors import unexpected
from directqe.formats import columns as naming
from directqe.formats.columns import Columns
from directqe.formats.lines import DAMAGE, check_expansion, unpacked
from directqe.formats.record import Annotatable, Place, Record, Remark, Remarks
from directqe.formats.xlsx_editing import NewCells, add_cells

_MOST_ROWS = 2**20  # Excel's own limit
_OUR_NAMES = [f"directqe {name}" for name in Remark._fields]
_BROKEN = (*DAMAGE, zipfile.BadZipFile, InvalidFileException, SyntaxError, KeyError, IndexError, ValueError, TypeError)


class Workbook(Annotatable):
    def records(self) -> Iterator[Record]:
        with self._open(read_only=True, data_only=True) as book:
            tops = {sheet: list(islice(_rows(sheet), naming.TOP_ROWS)) for sheet in _visible_sheets(book)}
            headers = {sheet: naming.find_header(top, self.reading) for sheet, top in tops.items()}
            sheets = [sheet for sheet, header in headers.items() if header is not None]
            if not sheets and not naming.are_numbered(self.reading):
                raise naming.no_header(self.path, self.reading, next(iter(tops.values()), []))
            units = count()
            for sheet in sheets or list(tops)[:1]:
                for record in self._sheet_records(sheet, tops[sheet], headers[sheet], units):
                    record.other |= {"sheet": sheet.title} if len(sheets) > 1 else {}
                    yield record

    def _sheet_records(
        self, sheet: Any, top: list[list[str]], header: int | None, units: Iterator[int]
    ) -> Iterator[Record]:
        where = f"{self.path}, sheet {sheet.title}"
        if header is None:
            columns = Columns.without_header([max(top, key=len, default=[])], self.reading, where)
        else:
            columns = Columns(naming.without_blank_end(top[header]), self.reading, where)
        self.say(f"in sheet {sheet.title}, {columns}")
        head, blanks = 0 if header is None else header + 1, [""] * len(columns.names)
        for number, cells in enumerate(islice(_rows(sheet), head, None), start=head + 1):
            yield columns.record(cells + blanks, Place(where, number, "row"), next(units), (sheet.title, number))

    def copy(self, units: Container[int], outs: Sequence[BinaryIO]) -> None:
        """Cells keep their values and styles. A formula becomes its value, as the rows that it names may be gone."""
        rows = [(*record.original, record.unit in units) for record in self.records()]
        with self._open(data_only=True, rich_text=True) as book:
            for title, own_rows in groupby(rows, key=lambda row: row[0]):
                _remove_rows(book[title], {number for _, number, is_kept in own_rows if not is_kept})
        book.save(outs[0])

    def annotate(self, remarks: Iterator[Remarks], out: BinaryIO) -> None:
        by_sheet: dict[str, NewCells] = {}
        for record, remark in chain.from_iterable(remarks):
            title, number = record.original
            if title not in by_sheet:
                by_sheet[title] = self._our_header(title)
            by_sheet[title].rows[number] = list(remark.fields.values())
        with unpacked(self.path) as path, zipfile.ZipFile(path) as workbook:
            add_cells(workbook, by_sheet, out)

    def _our_header(self, title: str) -> NewCells:
        """Over the columns of an earlier run, if the sheet has them."""
        with self._open(read_only=True, data_only=True) as book:
            top = list(islice(_rows(book[title]), naming.TOP_ROWS))
        if (header := naming.find_header(top, self.reading)) is None:
            return NewCells(None, {})
        names = top[header]
        earlier = (place + 1 for place in range(len(names)) if names[place : place + len(_OUR_NAMES)] == _OUR_NAMES)
        return NewCells(next(earlier, None), {header + 1: _OUR_NAMES})

    @contextmanager
    def _open(self, **options: bool) -> Iterator[Any]:
        try:
            with unpacked(self.path) as path:
                with zipfile.ZipFile(path) as archive:
                    check_expansion(self.path, path.stat().st_size, sum(part.file_size for part in archive.filelist))
                with warnings.catch_warnings(action="ignore"):  # about features that have no bearing on the cells
                    book = openpyxl.load_workbook(path, **options)
                with closing(book):
                    yield book
        except _BROKEN as error:
            raise unexpected(self.path, "a whole Excel workbook", str(error).splitlines()[0]) from None


def _visible_sheets(book: Any) -> list[Any]:
    return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _rows(sheet: Any) -> Iterator[list[str]]:
    """Down to the last row that has a value: below it, a sheet often has formatted but empty ones."""
    sheet.reset_dimensions()  # other programs than Excel state them wrongly
    blank_rows = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        if number > _MOST_ROWS:
            raise ValueError(f"a sheet of more than {_MOST_ROWS:,} rows")
        if any(cells := ["" if value is None else unescape(str(value)) for value in values]):
            yield from chain(([] for _ in range(blank_rows)), [cells])
            blank_rows = 0
        else:
            blank_rows += 1


def _remove_rows(sheet: Any, numbers: set[int]) -> None:
    """In one pass, where `delete_rows` would move all later rows once for each."""
    last, width, removed = sheet.max_row, sheet.max_column, 0
    for number in range(1, last + 1):
        if number in numbers:
            removed += 1
        elif removed:
            sheet.move_range(f"A{number}:{get_column_letter(width)}{number}", rows=-removed)
            for cell in (sheet.cell(number - removed, column) for column in range(1, width + 1)):
                if cell.hyperlink:  # it would stay behind, on another row's cell
                    cell.hyperlink.ref = cell.coordinate
    if removed:
        sheet.delete_rows(last - removed + 1, removed)
