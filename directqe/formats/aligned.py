"""Line-aligned files, each for one role: named one by one, or by a prefix as WMT does (dev.src, dev.mt, dev.tags)."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, BinaryIO

from directqe.errors import DirectQEError, unexpected
from directqe.formats.columns import stated_pair
from directqe.formats.lines import Line, read_lines, write_originals
from directqe.formats.record import Cell, Document, Place, Reading, Record
from directqe.formats.submission import read_submission, submission_kind
from directqe.storage import COMPRESSIONS

# The role of each ending. Where a role has several, the first that exists is read.
ENDINGS = {
    "src": "src",
    "mt": "mt",
    "pe": "pe",
    "hter": "score",
    "da_score": "score",
    "mqm_z_score": "score",
    "tags": "tags",
    "source_tags": "source_tags",
    "words": "words",
    "mt_tok": "words",
    "src_tok": "source_words",
}
_TEXT_ROLES = ("src", "mt", "pe", "ref", "words", "source_words")


def prefix_files(prefix: Path) -> dict[str, Path]:
    """The files that exist under `prefix`, plain or compressed, by role."""
    files: dict[str, Path] = {}
    for ending, role in ENDINGS.items():
        for compression in ("", *COMPRESSIONS):
            if (path := Path(f"{prefix}.{ending}{compression}")).is_file():
                files.setdefault(role, path)
    return files


class AlignedFiles(Document):
    """A file of labels may be in a layout of `submission.py`, and then says itself which roles it has."""

    def __init__(self, files: Mapping[str, Path], reading: Reading) -> None:
        super().__init__(list(files.values()), reading)
        self._files = files

    def records(self) -> Iterator[Record]:
        self.refuse_columns()
        numbered = [role for role in self._files if self._is_submission(role)]
        plain = {role: path for role, path in self._files.items() if role not in numbered}
        submissions = [read_submission(self._files[role], self.reading) for role in numbered]
        rows: Iterator[Any] = zip_longest(_side_by_side(list(plain.values()), self.reading.encoding), *submissions)
        for unit, (lines, *segments) in enumerate(rows):
            cells = {role: cell for segment in segments for role, cell in (segment or {}).items()}
            if plain and lines is None:
                place = next((cell.place for cell in cells.values()), self._files[numbered[0]])
                raise unexpected(place, f"{unit} segments, as in {next(iter(plain.values()))}", "more")
            yield self._record(unit, dict(zip(plain, lines or (), strict=True)), cells)

    def _record(self, unit: int, lines: dict[str, Line], cells: dict[str, Cell]) -> Record:
        cells |= {role: Cell(line.text, line.place) for role, line in lines.items()}
        record = Record(Place(self.path, unit + 1), unit, [line.original for line in lines.values()], cells)
        record.fault = next((line.fault for line in lines.values() if line.fault), None)
        if "pair" in cells:
            record.languages = stated_pair(record.text("pair"))
        return record

    def _is_submission(self, role: str) -> bool:
        is_submission = role not in _TEXT_ROLES and bool(submission_kind(self._files[role], self.reading.encoding))
        if role == "spans" and not is_submission:
            raise unexpected(self._files[role], "error spans in WMT23's layout", "another")
        return is_submission

    def copy(self, units: Container[int], outs: Sequence[BinaryIO]) -> None:
        for path, out in zip(self.paths, outs, strict=True):
            lines = enumerate(read_lines(path, self.reading.encoding))
            write_originals((line.original for unit, line in lines if unit in units), out, self.reading.encoding)


def _side_by_side(paths: Sequence[Path], encoding: str) -> Iterator[tuple[Line, ...]]:
    """Blank lines past the end of the shortest file are ignored."""
    rows = zip_longest(*(read_lines(path, encoding) for path in paths))
    for count, row in enumerate(rows):
        if None not in row:
            yield row
        elif fault := _uneven(paths[row.index(None)], count, chain([row], rows)):
            raise fault


def _uneven(short: Path, length: int, rest: Iterator[tuple[Line | None, ...]]) -> DirectQEError | None:
    filled = (line.place for line in chain.from_iterable(rest) if line and line.text.strip())
    last = max(filled, key=lambda place: place.number, default=None)
    return last and unexpected(Place(short, length + 1), f"{last.number} lines, as in {last.file}", length)
