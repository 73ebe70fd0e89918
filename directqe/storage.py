"""Files that are whole or absent, and that say which format they are in."""

import hashlib
import io
import json
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from pydantic import BaseModel
from xopen import xopen

from directqe.errors import DirectQEError, unexpected

FORMAT_VERSION = 2
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
MANIFEST = "directqe.json"  # in every stored folder
WEIGHTS, CURVES = "weights.safetensors", "curves.json"  # in the folder of a trained generator or detector


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A hidden name to write a file or folder under. It becomes `path` only if the block succeeds.

    A link is followed, and what is replaced hands on its mode.
    """
    if is_device_or_pipe(path):
        raise unexpected(path, "the name of a file to write", "a device or a pipe")
    target = path.resolve() if path.is_symlink() else path
    target.parent.mkdir(parents=True, exist_ok=True)
    draft, old = (target.with_name(f".{target.name}.{suffix}") for suffix in ("draft", "old"))
    remove(draft)
    try:
        if target.is_file():  # from the start, so that private text is never open to others
            draft.touch(target.stat().st_mode | stat.S_IWUSR)
        yield draft
        flush(draft)
        if target.exists():
            shutil.copymode(target, draft)
        if draft.is_dir() and target.is_dir():  # a rename can't replace a folder
            remove(old)
            target.rename(old)
        draft.replace(target)
        remove(old)
    except OSError as error:
        if error.errno is None or (error.filename and not str(error.filename).startswith(str(draft))):
            raise
        raise DirectQEError(f"{path}: could not be written: {os.strerror(error.errno)}") from error
    finally:
        remove(draft)


@contextmanager
def text_file(path: Path) -> Iterator[TextIO]:
    with atomic(path) as draft, io.TextIOWrapper(open_as_named(draft, path), "utf-8", newline="\n") as file:
        yield file


def open_as_named(draft: Path, name: Path) -> BinaryIO:
    """Open `draft` for writing, compressed as the ending of `name` says."""
    if (ending := name.suffix.lower()) not in COMPRESSIONS:
        return draft.open("wb")
    file: BinaryIO = xopen(draft, "wb", threads=0, format=ending[1:])
    return file


def without_compression(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def with_ending(prefix: Path, ending: str) -> Path:
    """`good.src` for `good`, and `good.src.gz` for `good.gz`."""
    plain = without_compression(prefix)
    return Path(f"{plain}.{ending}{prefix.name.removeprefix(plain.name)}")


def is_device_or_pipe(path: Path) -> bool:
    return path.exists() and (path.is_relative_to("/dev/fd") or path.parent == Path("/dev") or path.is_fifo())


def files_in(path: Path) -> list[Path]:
    """A file itself, or all under a folder but the hidden ones."""
    found = (file for file in sorted(path.rglob("*")) if "/." not in f"/{file.relative_to(path).as_posix()}")
    return [file for file in (path, *found) if file.is_file()]


def flush(path: Path) -> None:
    for file in files_in(path):
        with file.open("rb") as handle:
            os.fsync(handle.fileno())


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    with text_file(path) as file:
        file.write(json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise damaged(path, error) from error


def damaged(path: Path, cause: Exception) -> DirectQEError:
    reason = str(cause).split("\n")[0]
    return DirectQEError(
        f"{path} is damaged or cut short ({reason}). Restore it, or move it away and run the workflow."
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


def is_stamped(file: Path) -> bool:
    """Whether a JSON file, a page or a Parquet file is one of ours. Each says so near one of its ends."""
    with file.open("rb") as handle:
        start = handle.read(4096)
        handle.seek(max(file.stat().st_size - 16384, 0))
        ends = start + handle.read()
    return any(mark in ends for mark in (b'"format_version"', b"<title>directqe"))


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
        return [digest(file) for file in files_in(part)]

    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=content).encode()).hexdigest()
