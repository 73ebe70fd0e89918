"""A pair's prepared data on disk. Nothing else knows the layout of its folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from directqe.data.example import Example
from directqe.data.parquet import ExampleFile
from directqe.storage import read_manifest, write_manifest

TRAINING_PARTS = ("train", "dev", "parallel", "held_out")  # all that can shape a model
PARTS = (*TRAINING_PARTS, "test")
_KIND = "prepared dataset"


@dataclass(frozen=True)
class Prepared:
    """The QE splits that the pair has, its parallel text, and the parallel pairs that are held out."""

    folder: Path

    def file(self, part: str) -> Path:
        assert part in PARTS, part
        return self.folder / f"{part}.parquet"

    def has(self, part: str) -> bool:
        return self.file(part).exists()

    def open(self, part: str) -> ExampleFile:
        return ExampleFile(self.file(part))

    def examples(self, part: str) -> list[Example]:
        """None, if the pair has no such split."""
        return list(self.open(part)) if self.has(part) else []

    def manifest(self) -> dict[str, Any]:
        return read_manifest(self.folder, _KIND)

    def write_manifest(self, content: dict[str, Any]) -> None:
        write_manifest(self.folder, _KIND, content)
