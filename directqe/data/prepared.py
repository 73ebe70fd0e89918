"""The prepared data of a pair, or of a model's mix of pairs. Nothing else knows the layout of its folder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from directqe.data.overlap import sentence_keys
from directqe.data.parquet import ExampleFile, read_examples
from directqe.example import Example
from directqe.migration import upgrade_prepared
from directqe.storage import read_manifest, write_manifest

# All that can shape a model. `excluded` has a mix's parallel and unlabelled pairs that overlap another's dev or test.
TRAINING_PARTS = ("train", "dev", "parallel", "held_out", "unlabelled", "unlabelled_held_out", "excluded")
PART_NAME = rf"({'|'.join(TRAINING_PARTS)}|test(-[\w.-]+)?)"
_KIND = "prepared dataset"


@dataclass(frozen=True)
class Prepared:
    """The QE splits that the pair has, its parallel text and any unlabelled MT, and what is held out of those two."""

    folder: Path

    def file(self, part: str) -> Path:
        assert re.fullmatch(PART_NAME, part), part
        return self.folder / f"{part}.parquet"

    def has(self, part: str) -> bool:
        return self.file(part).exists()

    def open(self, part: str) -> ExampleFile:
        return ExampleFile(self.file(part))

    def examples(self, part: str) -> list[Example]:
        """An empty list, if the pair has no such split."""
        return list(self.open(part)) if self.has(part) else []

    def excluded_keys(self) -> set[str]:
        """The sentences that must be left out of the pairs' pseudo data, which is not mixed as files."""
        return sentence_keys(self.examples("excluded"))

    def test_sets(self) -> list[str]:
        """The parts `test` and `test-<name>` that it has."""
        return [split for split in self.manifest()["qe"] if split.startswith("test")]

    def scored_splits(self, dev: Sequence[Path]) -> dict[str, list[Example]]:
        """The examples of the files `dev`, each pair's part of them if there are several, and each test set."""
        examples = read_examples(dev)
        by_pair = {f"dev-{pair}": list(rows) for pair, rows in groupby(examples, attrgetter("dataset"))}
        tests = {split: self.examples(split) for split in self.test_sets()}
        return {"dev": examples} | (by_pair if len(by_pair) > 1 else {}) | tests

    def manifest(self) -> dict[str, Any]:
        return upgrade_prepared(read_manifest(self.folder, _KIND))

    def write_manifest(self, content: dict[str, Any]) -> None:
        write_manifest(self.folder, _KIND, content)
