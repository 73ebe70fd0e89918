"""What every format gives: records, each a segment as the user's file has it."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from directqe.errors import DirectQEError, unexpected
from directqe.text.display import inert
from directqe.text.languages import UNKNOWN, Languages

log = logging.getLogger(__name__)


class Place(NamedTuple):
    file: object
    number: int
    counted_in: str = "line"

    def __str__(self) -> str:
        return f"{self.file}, {self.counted_in} {self.number}"


class Cell(NamedTuple):
    """A line of a file, or a cell of a table. It prints as its place, for messages."""

    text: str
    place: Place

    def __str__(self) -> str:
        return str(self.place)


@dataclass(slots=True)
class Record:
    place: Place
    unit: int  # the number of the row, entry or translation unit; a unit with several segments has a record for each
    original: Any  # that unit as it came, in the format's own terms
    cells: dict[str, Cell] = field(default_factory=dict)  # by role: src, mt, pe, ref, score, tags, ...
    other: dict[str, Any] = field(default_factory=dict)  # every column but src and mt, by its own name
    languages: Languages = UNKNOWN  # as the file states them
    mt_is_target: bool = False  # the file has one translation, which is `ref` too if it is finished
    is_one_error: bool = False  # other rows may mark other errors of the same translation
    fault: DirectQEError | None = None  # why the record can't be used, though the rest of the file can

    def text(self, role: str) -> str:
        return self.cells[role].text if role in self.cells else ""

    def where(self, role: str) -> Place:
        return self.cells[role].place if role in self.cells else self.place

    def has(self, role: str) -> bool:
        return bool(self.text(role).strip())


class Remark(NamedTuple):
    """What is written into a user's file about one segment."""

    score: float | None
    verdict: str | None
    critical: bool
    issues: str

    @property
    def fields(self) -> dict[str, str | float | None]:
        score = None if self.score is None else round(self.score, 3)
        critical, issues = "yes" if self.critical else None, inert(" ".join(self.issues.split())) or None
        return dict(zip(self._fields, (score, self.verdict, critical, issues), strict=True))

    def __str__(self) -> str:
        score = None if self.score is None else f"score {self.score:.3f}"
        summary = ", ".join(filter(None, (score, self.verdict, "critical" if self.critical else None)))
        return ". ".join(str(part) for part in (summary, self.fields["issues"]) if part)


Remarks = list[tuple[Record, Remark]]  # on the segments of one unit


class Purpose(NamedTuple):
    """What a file is read for. Columns in other roles are only carried along, and so can't be ambiguous."""

    needs: tuple[tuple[str, ...], ...]  # a column for one role of each group
    also: tuple[str, ...] = ()


_SPANS = ("start", "end", "severity")
LABELS = ("pe", "score", "tags", "gap_tags", "source_tags", *_SPANS)
SCORING = Purpose((("src",), ("mt",)), ("pair", *_SPANS))
PARALLEL = Purpose((("src",), ("mt", "pe", "ref")), ("pair", *_SPANS))
LABELLING = Purpose((("mt",), ("pe",)), ("pair",))
TRAINING = Purpose((("src",), ("mt",)), ("pair", "ref", "words", "source_words", "da", "mqm", *LABELS))
EVALUATION = Purpose((LABELS,), ("pair", "spans", "src", "mt", "words", "source_words"))


@dataclass(frozen=True)
class Reading:
    """How a file is to be read."""

    purpose: Purpose = SCORING
    columns: Mapping[str, str | int] = field(default_factory=dict)  # by role: a name, or a number from 1
    encoding: str = "utf-8"
    languages: Languages = UNKNOWN  # that the user asked for
    model_languages: Languages = UNKNOWN  # they choose among a file's languages if the user did not
    usual_names: Mapping[str, str] = field(default_factory=dict)  # by role, in place of ours; the file may lack them


class Document(ABC):
    """A file, or line-aligned files. Each iteration streams them anew."""

    def __init__(self, paths: Sequence[Path], reading: Reading) -> None:
        self.paths, self.path, self.reading = paths, paths[0], reading
        self.column_types: dict[str, Any] = {}  # Arrow types, where the format has them
        self._said: set[str] = set()

    @abstractmethod
    def records(self) -> Iterator[Record]:
        """One for each row or segment, in order: blank ones too, and odd ones with their `fault`."""

    @abstractmethod
    def copy(self, units: Container[int], outs: Sequence[BinaryIO]) -> None:
        """Write the document as it came, with only these units: one of `outs` for each of `paths`."""

    def __iter__(self) -> Iterator[Record]:
        """The records, up to the first that is odd."""
        for record in self.records():
            if record.fault:
                raise record.fault
            yield record

    def say(self, choice: str) -> None:
        """Show, once, what was taken for the source and the translation."""
        if choice not in self._said:
            self._said.add(choice)
            log.info("%s", inert(f"{self.path}: {choice}"))

    def refuse_columns(self) -> None:
        if self.reading.columns:
            raise unexpected(self.path, "no choice of columns for this format", ", ".join(self.reading.columns))


class Annotatable(Document):
    @abstractmethod
    def annotate(self, remarks: Iterator[Remarks], out: BinaryIO) -> None:
        """Write the document as it came, with the remarks on each unit in turn, in place of any earlier ones."""
