"""Files that are whole or absent, and that say which format they are in."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from pydantic import BaseModel

from directqe.errors import DirectQEError, unexpected

FORMAT_VERSION = 1
MANIFEST = "directqe.json"  # in every stored folder
WEIGHTS, CURVES = "weights.safetensors", "curves.json"  # in the folder of a trained generator or detector


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A hidden name to write a file or folder under. It becomes `path` only if the block succeeds."""
    if _is_device_or_pipe(path):
        raise unexpected(path, "the name of a file to write", "a device or a pipe")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, old = (path.with_name(f".{path.name}.{suffix}") for suffix in ("draft", "old"))
    remove(draft)
    try:
        yield draft
        _flush(draft)
        if draft.is_dir() and path.is_dir():  # a rename can't replace a folder
            remove(old)
            path.rename(old)
        draft.replace(path)
        remove(old)
    except OSError as error:
        if error.errno is None or (error.filename and not str(error.filename).startswith(str(draft))):
            raise
        raise DirectQEError(f"{path}: could not be written: {os.strerror(error.errno)}") from error
    finally:
        remove(draft)


@contextmanager
def text_file(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Write text atomically, compressed if the name ends in .gz, .bz2 or .xz."""
    compression = {".gz": gzip, ".bz2": bz2, ".xz": lzma}.get(path.suffix, io)
    with (
        nullcontext(path) if _is_device_or_pipe(path) else atomic(path) as draft,
        compression.open(draft, "wt", encoding=encoding, newline="\n") as file,
    ):
        yield file


def _is_device_or_pipe(path: Path) -> bool:
    return path.exists() and (path.is_relative_to("/dev/fd") or path.parent == Path("/dev") or path.is_fifo())


def protect_inputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        if path.resolve() in taken:
            raise unexpected(path, "a name of its own for each output", "that of an input or another output")
        taken.add(path.resolve())


def _flush(path: Path) -> None:
    for file in filter(Path.is_file, [path, *path.rglob("*")]):
        with file.open("rb") as handle:
            os.fsync(handle.fileno())


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    with text_file(path) as file:
        file.write(json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise damaged(path, error) from error


def damaged(path: Path, cause: Exception) -> DirectQEError:
    reason = str(cause).split("\n")[0]
    return DirectQEError(
        f"{path} is damaged or cut short ({reason}). Delete it, then run the workflow or copy it again."
    )


def stamp(kind: str) -> dict[str, Any]:
    """What every stored model, shard and prepared file says about itself."""
    return {"kind": kind, "format_version": FORMAT_VERSION}


def check_stamp(path: Path, found: Mapping[str, Any], kind: str) -> None:
    if found.get("kind") != kind:
        raise unexpected(path, f"a directqe {kind}", f"a {found.get('kind', 'file of another program')}")
    if found["format_version"] > FORMAT_VERSION:
        raise DirectQEError(
            f"{path}: this {kind} has format version {found['format_version']}, and this directqe reads "
            f"up to version {FORMAT_VERSION}. Upgrade directqe."
        )


def write_manifest(folder: Path, kind: str, content: Mapping[str, Any]) -> None:
    write_json(folder / MANIFEST, stamp(kind) | dict(content))


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    """The description of a stored folder, once it is known to be a `kind` that this version reads."""
    if not (folder / MANIFEST).is_file():
        found = f"no {MANIFEST} in it" if folder.is_dir() else "no such folder"
        raise unexpected(folder, f"a directqe {kind}", found)
    manifest: dict[str, Any] = read_json(folder / MANIFEST)
    check_stamp(folder, manifest, kind)
    return manifest


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*parts: object) -> str:
    """A hash of values and settings, and of the content (never the name) of any file or folder among them."""
    digest = cache(sha256)  # training names a file once for each pass over it

    def content(part: Path | BaseModel) -> object:
        if isinstance(part, BaseModel):
            return part.model_dump()
        return [digest(file) for file in sorted([part, *part.rglob("[!.]*")]) if file.is_file()]

    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=content).encode()).hexdigest()
