"""From a command's options to the documents that they name."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from directqe.errors import DirectQEError
from directqe.formats.aligned import AlignedFiles
from directqe.formats.columns import parse_columns
from directqe.formats.lines import STDIN, is_pipe
from directqe.formats.opening import open_table
from directqe.formats.record import Document, Purpose, Reading
from directqe.text.languages import UNKNOWN, parse_pair


def reading_of(purpose: Purpose, columns: str | None, pair: str | None, encoding: str) -> Reading:
    return Reading(purpose, parse_columns(columns) if columns else {}, encoding, parse_pair(pair) if pair else UNKNOWN)


def input_files(table: Path | None, **by_role: Path | None) -> dict[str, Path]:
    """A file for each role, or else one table, which is standard input if none is named."""
    named = {role: path for role, path in by_role.items() if path}
    options = " with ".join(f"--{role}" for role in by_role)
    if named and (table or len(named) < len(by_role)):
        raise DirectQEError(f"name the input in one way: {options}, or a --table that has both")
    if not named and not table and sys.stdin.isatty():
        raise DirectQEError(f"name the input, such as {options or '--table'}, or pipe it in")
    return named or {"table": table or STDIN}


def open_input(files: Mapping[str, Path], reading: Reading) -> Document:
    return open_table(files["table"], reading) if "table" in files else AlignedFiles(files, reading)


@contextmanager
def rereadable(files: Mapping[str, Path]) -> Iterator[dict[str, Path]]:
    """The same files, with a temporary copy in place of each pipe."""
    with tempfile.TemporaryDirectory(prefix="directqe-") as folder:
        copies = dict(files)
        for number, (role, path) in enumerate(files.items()):
            if is_pipe(path):
                copies[role] = Path(folder, str(number), "stdin" if path == STDIN else path.name)
                copies[role].parent.mkdir()
                with sys.stdin.buffer if path == STDIN else path.open("rb") as pipe, copies[role].open("wb") as copy:
                    shutil.copyfileobj(pipe, copy)
        yield copies
