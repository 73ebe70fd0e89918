"""A command's output files: they appear together, and replace nothing but what that command wrote before."""

import io
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from platformdirs import user_state_path

from directqe.errors import DirectQEError, unexpected
from directqe.storage import atomic, fingerprint, flush, is_device_or_pipe, open_as_named, sha256


class Outputs:
    """Opens each file when it is first asked for, under a hidden name."""

    def __init__(self, renames: ExitStack, handles: ExitStack) -> None:
        self._renames, self._handles = renames, handles
        self._texts: dict[Path, TextIO] = {}
        self.drafts: dict[Path, Path] = {}

    def binary(self, path: Path) -> BinaryIO:
        if not is_device_or_pipe(path):
            self.drafts[path] = self._renames.enter_context(atomic(path))
        return self._handles.enter_context(open_as_named(self.drafts.get(path, path), path))

    def text(self, path: Path, encoding: str = "utf-8") -> TextIO:
        if path not in self._texts:
            self._texts[path] = self._handles.enter_context(io.TextIOWrapper(self.binary(path), encoding, newline="\n"))
        return self._texts[path]


@contextmanager
def together() -> Iterator[Outputs]:
    """No file takes its name before all are whole and on the disk."""
    with ExitStack() as renames:
        with ExitStack() as handles:
            yield (outputs := Outputs(renames, handles))
        for draft in outputs.drafts.values():
            flush(draft)


@contextmanager
def command_outputs(command: str, paths: Sequence[Path], inputs: Sequence[Path], force: bool) -> Iterator[Outputs]:
    """`paths` are all that the command could write. Those that it does not write are stale, and are removed."""
    files = [path for path in paths if not is_device_or_pipe(path)]
    _protect_inputs(files, inputs)
    for path in files:
        _check_target(command, path, force)
    with together() as outputs:
        yield outputs
    for path in files:
        if path in outputs.drafts:
            _remember(command, path)
        else:
            path.unlink(missing_ok=True)


def _protect_inputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    taken = {_stream_identity(sys.stdin) if str(path) == "-" else _identity(path) for path in inputs}
    folders = [path.resolve() for path in inputs if path.is_dir()]
    if not outputs and _stream_identity(sys.stdout) in taken - {None}:
        raise unexpected("standard output", "a file of its own", "an input")
    for path in outputs:
        if _identity(path) in taken or any(map(path.resolve().is_relative_to, folders)):
            raise unexpected(path, "a name of its own for each output", "that of an input or another output")
        taken.add(_identity(path))


def _identity(path: Path) -> object:
    """The same under every name of one file."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()


def _stream_identity(stream: TextIO) -> object:
    """That of the file which the shell has redirected, if any."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG((status := os.fstat(stream.fileno())).st_mode):
            return status.st_dev, status.st_ino
    return None


def _check_target(command: str, path: Path, force: bool) -> None:
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if path.is_dir() or not folder.is_dir():
        raise unexpected(
            path, "the name of a file to write", "a folder" if path.is_dir() else f"the file {folder} in it"
        )
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise DirectQEError(f"{path}: could not be written: Permission denied")
    if path.exists() and path.stat().st_size and not force and not _wrote(command, path):
        raise DirectQEError(
            f"{path} exists, and is not what `directqe {command}` wrote there. "
            "Choose another name, or add --force to replace it."
        )


def _record(path: Path) -> Path:
    """Where an output's hash is kept. The file itself can hold no mark of ours, as its rows are the user's."""
    return user_state_path("directqe") / "outputs" / fingerprint(str(path.resolve()))


def _wrote(command: str, path: Path) -> bool:
    return _record(path).is_file() and _record(path).read_text() == f"{command} {sha256(path)}"


def _remember(command: str, path: Path) -> None:
    with suppress(OSError):  # with no home to write in, the next run needs --force
        _record(path).parent.mkdir(parents=True, exist_ok=True)
        _record(path).write_text(f"{command} {sha256(path)}")
