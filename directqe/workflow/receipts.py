"""Each result's receipt, kept beside it: the settings and the content of the inputs that it was made from."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from directqe.config.pairs import ScoreScale
from directqe.data.parquet import ExampleFile
from directqe.data.prepared import TRAINING_PARTS, Prepared
from directqe.storage import MANIFEST, files_in, fingerprint, sha256, text_file, write_json
from directqe.targets import SCORES

MARKER = ".assembled"  # the declared output that stands for model/
_STAGES_THAT_SEE_TEST = ("mix", "evaluate", "report", "study")
_FOR_PEOPLE = (".md", ".html")  # no stage reads them
_CACHED_FROM = 2**20  # bytes


@dataclass(eq=False)
class Step:
    """One job of the workflow."""

    settings: Mapping[str, Any]
    inputs: Sequence[Path]
    outputs: Sequence[Path]

    @classmethod
    def of(cls, job: Any) -> Step:
        """From Snakemake's job, or a script's `snakemake` object."""
        return cls(job.params.settings, list(map(_result, job.input)), list(map(_result, job.output)))

    @property
    def stage(self) -> str:
        return str(self.settings["stage"])

    @property
    def arguments(self) -> dict[str, Any]:
        """The settings that the stage is called with."""
        return {name: value for name, value in self.settings.items() if name not in ("stage", "version", "identity")}

    @property
    def sees_test(self) -> bool:
        return self.stage in _STAGES_THAT_SEE_TEST


@dataclass
class Receipt:
    settings: str  # their fingerprint, with the stage's version
    inputs: list[str]  # the digest of each
    files: dict[str, str]  # the SHA-256 of each file that was written
    taken_over: bool = False  # the result is from before receipts


class Receipts:
    """Those of one results folder. No path in them depends on where that folder or the inputs are."""

    def __init__(self, results: Path) -> None:
        self.results = results
        self.unsaved: dict[Path, Receipt] = {}

    def read(self, result: Path) -> Receipt | None:
        if result in self.unsaved or not result.is_relative_to(self.results):
            return self.unsaved.get(result)
        try:
            return Receipt(**json.loads(self._path(result).read_bytes()))
        except OSError, ValueError, TypeError:
            return None

    def issue(self, step: Step, inputs: list[str], taken_over: bool = False) -> None:
        for result in step.outputs:
            self.unsaved[result] = Receipt(fingerprint(step.settings), inputs, self.files(result), taken_over)

    def save(self) -> None:
        for result, receipt in self.unsaved.items():
            write_json(self._path(result), asdict(receipt))
        self.unsaved.clear()

    def amend(self, result: Path, name: str, change: Callable[[str], str]) -> None:
        """Rewrite one of a result's files for people, unless someone else has edited it."""
        receipt, file = self.read(result), result / name
        if receipt and file.exists() and receipt.files.get(name) == sha256(file):
            with text_file(file) as draft:
                draft.write(change(file.read_text("utf-8")))
            self.unsaved[result] = replace(receipt, files=receipt.files | {name: sha256(file)})
            self.save()

    def withdraw(self, step: Step) -> None:
        for result in step.outputs:
            self._path(result).unlink(missing_ok=True)

    def _path(self, result: Path) -> Path:
        """In the pair's or the model's folder, and outside the result, which may be deleted to save space."""
        top, *rest = result.relative_to(self.results).parts
        return self.results / top / ".receipts" / f"{'--'.join(rest)}.json"

    def input_digests(self, step: Step) -> list[str]:
        return [
            self.training_digest(path) if self.is_prepared(path) and not step.sees_test else self._digest(path)
            for path in step.inputs
        ]

    def is_prepared(self, path: Path) -> bool:
        return path.name == "data" and path.parent.parent == self.results

    def files(self, path: Path) -> dict[str, str]:
        """The SHA-256 of a file, under the name `.`, or of each in a folder."""
        return {file.relative_to(path).as_posix(): self.file_hash(file) for file in files_in(path)}

    def _digest(self, path: Path) -> str:
        """A result counts without any files that others have put in it and, once deleted, as it was."""
        receipt, files = self.read(path), self.files(path)
        if receipt:
            files = {name: files.get(name, written) for name, written in receipt.files.items()}
        return fingerprint({name: value for name, value in files.items() if (path / name).suffix not in _FOR_PEOPLE})

    def training_digest(self, prepared: Path) -> str:
        """Of the rows that shape a model, which the test set does only if it overlaps them."""
        if not (prepared / MANIFEST).exists():
            return "missing"
        manifest, files = Prepared(prepared).manifest(), map(Prepared(prepared).file, TRAINING_PARTS)
        rows = {
            file.name: self._cached(["rows", self.file_hash(file)], file, _rows_hash) for file in files if file.exists()
        }
        labelled = Prepared(prepared).open("train").labelled_targets() if "train.parquet" in rows else []
        scales = [ScoreScale(**manifest["scales"].get(name, {})).described() for name in SCORES if name in labelled]
        return fingerprint(rows, manifest["languages"], manifest["main_score"], scales)

    def file_hash(self, file: Path) -> str:
        """A program can set a file's date, but not the time of its inode's last change."""
        if (status := file.stat()).st_size < _CACHED_FROM:
            return sha256(file)
        identity = [str(file.resolve()), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        return self._cached(identity, file, sha256)

    def _cached(self, key: list[Any], file: Path, compute: Callable[[Path], str]) -> str:
        entry = self.results / ".hashes" / fingerprint(key)
        with suppress(OSError):
            if len(known := entry.read_text()) == 64:
                return known
        value = compute(file)
        with suppress(OSError):  # a dry run may have no results folder, or no right to write in it
            entry.parent.mkdir(exist_ok=True)
            entry.write_text(value)
        return value


def _result(declared: str) -> Path:
    path = Path(declared)
    return path.parent if path.name == MARKER else path


def _rows_hash(file: Path) -> str:
    """Unlike the file's bytes, it does not depend on the version of Arrow, or on columns that a format has added."""
    digest = hashlib.sha256()
    for table in ExampleFile(file).tables():
        filled = [name for name in table.schema.names if name != "dataset" and table[name].null_count < len(table)]
        digest.update(json.dumps(table.select(filled).to_pydict(), sort_keys=True).encode())
    return digest.hexdigest()
