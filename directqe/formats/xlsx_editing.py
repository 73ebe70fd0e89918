"""Cells added to a workbook's own XML. Saving through openpyxl would lose its charts, images and formulas' values."""

import posixpath
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO, NamedTuple

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.escape import escape

from directqe.formats.xml_units import sibling_tag

_MOST_CHARACTERS = 32767  # Excel's limit for a cell


class NewCells(NamedTuple):
    first_column: int | None  # from 1. With none, they go after the sheet's last column
    rows: dict[int, Sequence[str | float | None]]  # by the row's number


def add_cells(workbook: zipfile.ZipFile, by_sheet: Mapping[str, NewCells], out: BinaryIO) -> None:
    by_part = {part: by_sheet[title] for title, part in _sheet_parts(workbook).items() if title in by_sheet}
    with zipfile.ZipFile(out, "w") as copy:
        for part in workbook.infolist():
            content = workbook.read(part)
            copy.writestr(part, _with_cells(content, by_part[part.filename]) if part.filename in by_part else content)


def _parse(content: bytes) -> Any:
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


def _sheet_parts(workbook: zipfile.ZipFile) -> dict[str, str]:
    """The name in the archive of each sheet, by its title."""

    def relations(source: str) -> list[tuple[Any, str]]:
        folder, name = posixpath.split(source)
        listed = _parse(workbook.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        return [(item, posixpath.normpath(posixpath.join("/", folder, item.get("Target")))[1:]) for item in listed]

    main = next(part for item, part in relations("") if item.get("Type").endswith("/officeDocument"))
    parts = {item.get("Id"): part for item, part in relations(main)}
    sheets = _parse(workbook.read(main)).iter("{*}sheet")
    return {sheet.get("name"): parts[sheet.xpath("string(@*[local-name() = 'id'])")] for sheet in sheets}


def _with_cells(content: bytes, new: NewCells) -> bytes:
    sheet, rows, number = _parse(content), {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        rows[number] = row
    first = new.first_column or 1 + max((column for row in rows.values() for column in _cells(row)), default=0)
    for number, values in new.rows.items():
        _put(rows[number], number, dict(enumerate(values, start=first)))
    for dimension in sheet.iterfind("{*}dimension"):
        last = max(column for row in rows.values() for column in _cells(row))
        dimension.set("ref", f"A1:{get_column_letter(last)}{max(rows)}")
    return etree.tostring(sheet, xml_declaration=True, encoding="UTF-8", standalone=True)


def _cells(row: Any) -> dict[int, Any]:
    """By their columns. A cell that names none follows the one before."""
    cells, column = {}, 0
    for cell in row.iterfind("{*}c"):
        column = column_index_from_string(cell.get("r").rstrip("0123456789")) if cell.get("r") else column + 1
        cells[column] = cell
    return cells


def _put(row: Any, number: int, values: Mapping[int, str | float | None]) -> None:
    cells = _cells(row)
    for cell in cells.values():
        row.remove(cell)
    for column, value in values.items():
        cells[column] = _cell(row, f"{get_column_letter(column)}{number}", value)
    row[:0] = [cells[column] for column in sorted(cells)]
    row.attrib.pop("spans", None)  # an optional hint at the row's columns


def _cell(row: Any, name: str, value: str | float | None) -> Any:
    """An inline string is never taken for a formula."""
    cell = row.makeelement(sibling_tag(row, "c"), r=name)
    if isinstance(value, float):
        etree.SubElement(cell, sibling_tag(row, "v")).text = str(value)
    elif value:
        cell.set("t", "inlineStr")
        string = etree.SubElement(cell, sibling_tag(row, "is"))
        etree.SubElement(string, sibling_tag(row, "t")).text = escape(value[:_MOST_CHARACTERS])
    return cell
