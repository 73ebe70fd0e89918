"""Which column of a table plays which role, and the record that a row then makes."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from directqe.errors import DirectQEError, unexpected
from directqe.formats.marks import listed_spans, marks_to_offsets
from directqe.formats.record import Cell, Place, Reading, Record
from directqe.text.languages import UNKNOWN, Languages, parse_pair

# For each role, the names that its column may have. An earlier group wins; two names of one group are ambiguous.
COLUMN_NAMES = {
    "src": ["src source original"],
    "mt": ["mt hypothesis", "translation target tgt"],
    "pe": ["pe post_edit postedit"],
    "ref": ["ref reference", "target tgt"],  # `target` only where another column is the MT
    "score": ["score hter"],
    "da": [],  # these three only where they are asked for: `da` is Danish too
    "mqm": [],
    "critical": [],
    "tags": ["tags word_tags"],
    "gap_tags": ["gap_tags"],
    "source_tags": ["source_tags src_tags"],
    "words": ["words"],
    "source_words": ["source_words"],
    "start": ["start_ids start_id"],
    "end": ["end_ids end_id"],
    "severity": ["severity", "errors", "error"],
    "spans": ["spans"],  # as `predict` writes them
    "pair": ["lp", "language_pair"],
}
TOP_ROWS = 20  # a header is among these, below any title
HOW_TO_CHOOSE = "Name or number the columns, as in --columns src=3,mt=4 or `columns: {src: 3, mt: 4}` in the config."
_TEXT_ROLES = ("src", "mt", "pe", "ref")


class Columns:
    def __init__(self, header: Sequence[str], reading: Reading, where: object) -> None:
        self._header, self._where = [plain_name(name) for name in header], where
        self.names = _distinct_names(header)
        self.roles = {role: self._chosen(role, column) for role, column in reading.columns.items()}
        if len(set(self.roles.values())) < len(self.roles):
            raise unexpected(where, "a column of its own for each role", self)
        wanted = {*reading.purpose.also, *(role for group in reading.purpose.needs for role in group)}
        for role in COLUMN_NAMES:
            if role in wanted and role not in self.roles and (place := self._by_usual_name(role, reading)) is not None:
                self.roles[role] = place
        for group in reading.purpose.needs:
            if self.roles.keys().isdisjoint(group):
                found = f"{', '.join(self.names)[:200]}. {HOW_TO_CHOOSE}"
                raise unexpected(where, f"a column for {' or '.join(group)}", found)
        texts = {self.roles.get("src"), self.roles.get("mt")}
        self._other = [(place, name) for place, name in enumerate(self.names) if place not in texts]

    @classmethod
    def without_header(cls, top: Sequence[Sequence[str]], reading: Reading, where: object) -> Columns:
        """Columns by number. With none chosen, a table has two: the source, then the translation."""
        if not reading.columns:
            return cls(["", ""], Reading(reading.purpose, {"src": 1, "mt": 2}), where)
        widths = Counter(len(row) for row in top if "".join(row).strip())
        widest = max((column for column in reading.columns.values() if isinstance(column, int)), default=0)
        return cls([""] * max(widths, key=lambda width: (widths[width], width), default=widest), reading, where)

    def __str__(self) -> str:
        roles = sorted(self.roles, key=list(COLUMN_NAMES).index)
        return ", ".join(f"{role} is {self._describe(self.roles[role])}" for role in roles)

    def _describe(self, place: int) -> str:
        return f"column {place + 1}" + (f" ({self.names[place]})" if self._header[place] else "")

    def _chosen(self, role: str, column: str | int) -> int:
        if isinstance(column, int):
            places = [column - 1] if column <= len(self._header) else []
        else:
            places = [place for place, name in enumerate(self._header) if name == plain_name(column)]
        if len(places) != 1:
            found = ", ".join(self.names)[:200] if any(self._header) else f"{len(self._header)} columns with no header"
            raise unexpected(self._where, f"one column {column!r} for {role}", found)
        return places[0]

    def _by_usual_name(self, role: str, reading: Reading) -> int | None:
        groups = [plain_name(reading.usual_names[role])] if role in reading.usual_names else COLUMN_NAMES[role]
        for names in map(str.split, groups):
            taken = self.roles.values()
            places = [place for place, name in enumerate(self._header) if name in names and place not in taken]
            if len(places) > 1:
                found = " and ".join(map(self._describe, places))
                raise unexpected(self._where, f"one column that could be {role}", f"{found}. {HOW_TO_CHOOSE}")
            if places:
                return places[0]
        return None

    def record(self, values: Sequence[Any], place: Place, unit: int, original: object) -> Record:
        """`values` has one for each column."""
        record = Record(place, unit, original, other={name: values[column] for column, name in self._other})
        try:
            for role, column in self.roles.items():
                value = values[column]
                if role == "spans":
                    record.cells |= listed_spans(value, place)
                else:
                    text = value if isinstance(value, str) else self._as_text(value, role, place)
                    record.cells[role] = Cell(text, place)
        except DirectQEError as fault:
            record.fault = fault
        if "severity" in record.cells and "start" not in record.cells:
            marks_to_offsets(record)
        if "pair" in record.cells:
            record.languages = stated_pair(record.text("pair"))
        return record

    def _as_text(self, value: object, role: str, place: Place) -> str:
        """A list stands for words only beside tags. Elsewhere it may as well be several translations."""
        is_text_role = role in _TEXT_ROLES
        if isinstance(value, list) and (not is_text_role or self._has_tags(value)):
            return " ".join(map(str, value))
        if value is not None and is_text_role:
            raise unexpected(place, f"text for {role}", repr(value)[:80])
        return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)

    def _has_tags(self, words: list[object]) -> bool:
        return "tags" in self._header and all(isinstance(word, str) for word in words)


class KeyedColumns:
    """For rows that name their own columns, as JSON objects do. A key means the same in every row."""

    def __init__(self, first_rows: Sequence[Mapping[Any, Any]], reading: Reading, where: object) -> None:
        self._reading, self._keys = reading, dict.fromkeys(key for row in first_rows for key in row)
        self.columns = Columns(list(map(str, self._keys)), reading, where)

    def record(self, row: Mapping[Any, Any], place: Place, unit: int, original: object) -> Record:
        if not row.keys() <= self._keys.keys():
            self._add_keys(row, place)
        record = self.columns.record([row.get(key) for key in self._keys], place, unit, original)
        keys = list(self._keys)
        for role in ("src", "mt"):
            if row and role in self.columns.roles and (key := keys[self.columns.roles[role]]) not in row:
                record.fault = unexpected(place, f"the key {key!r}", ", ".join(map(str, row))[:200])
        return record

    def _add_keys(self, row: Mapping[Any, Any], place: Place) -> None:
        before = self.columns
        self._keys |= dict.fromkeys(row)
        self.columns = Columns(list(map(str, self._keys)), self._reading, place)
        if not before.roles.items() <= self.columns.roles.items():
            raise unexpected(place, f"keys as in the rows before, where {before}", f"a better one. {HOW_TO_CHOOSE}")


def find_header(top: Sequence[Sequence[str]], reading: Reading) -> int | None:
    """The place of the first row that names the columns, unless the rows above it look like data too."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in top]
    for place, row in enumerate(top):
        if _is_header([plain_name(cell) for cell in row], reading):
            return None if place and filled[0] == filled[place] > 1 else place
    return None


def _is_header(names: Sequence[str], reading: Reading) -> bool:
    def is_named(role: str) -> bool:
        column = reading.columns.get(role)
        if isinstance(column, int):  # a word such as "original" in any other column may be data
            return not _usual_names(*_TEXT_ROLES, role).isdisjoint(names[column - 1 : column])
        return plain_name(column) in names if column else not _usual_names(role).isdisjoint(names)

    def is_found(role: str) -> bool:
        return is_named(role) or isinstance(reading.columns.get(role), int)

    groups = [[role for role in group if role in reading.columns] or group for group in reading.purpose.needs]
    return all(any(map(is_found, group)) for group in groups) and any(any(map(is_named, group)) for group in groups)


def _usual_names(*roles: str) -> set[str]:
    return {name for role in roles for group in COLUMN_NAMES[role] for name in group.split()}


def no_header(where: object, reading: Reading, top: Sequence[Sequence[str]]) -> DirectQEError:
    wanted = [str(reading.columns.get(group[0], " or ".join(group))) for group in reading.purpose.needs]
    found = repr(", ".join(top[0])[:120]) if top else "an empty file"
    return unexpected(where, f"a header that names the columns {' and '.join(wanted)}", f"{found}. {HOW_TO_CHOOSE}")


def are_numbered(reading: Reading) -> bool:
    return bool(reading.columns) and all(isinstance(column, int) for column in reading.columns.values())


def parse_columns(given: str | Mapping[str, str | int]) -> dict[str, str | int]:
    """From `src=3,mt=deepl`, or the same as a mapping."""
    items = [part.partition("=")[::2] for part in given.split(",")] if isinstance(given, str) else given.items()
    columns: dict[str, str | int] = {}
    for name, column in items:
        role, column = {"tgt": "ref"}.get(str(name).strip(), str(name).strip()), str(column).strip()
        if role not in COLUMN_NAMES or role in columns or not column.strip("0"):
            expected = f"a name, or a number from 1, once for any of {', '.join(COLUMN_NAMES)}"
            raise unexpected("columns", expected, f"{name}={column}")
        columns[role] = int(column) if column.isdecimal() else column
    return columns


@lru_cache(maxsize=1000)
def stated_pair(name: str) -> Languages:
    with suppress(DirectQEError):
        return parse_pair(name[:40])
    return UNKNOWN


def without_blank_end(cells: Sequence[str]) -> Sequence[str]:
    return cells[: max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)]


def plain_name(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().strip('"').lower())


def _distinct_names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(map(str.strip, header), start=1):
        names[name if name and name not in names else f"{name or 'column'}_{number}"] = None
    return list(names)
