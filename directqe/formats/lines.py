"""The bytes and lines of users' files, plain or compressed, within limits that keep memory bounded."""

import codecs
import io
import lzma
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from xopen import xopen

from directqe.errors import DirectQEError, unexpected
from directqe.formats.record import Place
from directqe.storage import without_compression

STDIN = Path("-")
MAX_LINE_BYTES = 2**20
MAX_EXPANSION, _ALWAYS_ALLOWED = 200, 2**24  # text packs to a third or a tenth of its size
_LOOK_AHEAD = 2**20  # packed bytes
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)  # what a cut or corrupt stream raises
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # an undecodable byte is read as a surrogate
_ENCODING_ADVICE = "Save the file as UTF-8, or set the option `encoding`."


class Line(NamedTuple):
    text: str
    place: Place
    original: str  # with its line end and any byte-order mark
    fault: DirectQEError | None


def is_pipe(path: Path) -> bool:
    """Whether it can be read only once."""
    return path == STDIN or path.is_fifo() or path.is_char_device()


def check_expansion(where: object, packed: int, unpacked: int) -> None:
    if unpacked > max(_ALWAYS_ALLOWED, MAX_EXPANSION * packed):
        found = f"{packed:,} bytes that unpack to {unpacked:,}. If that is meant, unpack it first."
        raise unexpected(where, f"a file that unpacks to at most {MAX_EXPANSION} times its size", found)


class _Unpacked(io.RawIOBase):
    """A file's content, which stops if it outgrows the bytes that it came from."""

    def __init__(self, path: Path, packed: BinaryIO, unpacked: BinaryIO) -> None:
        self._path, self._packed, self._unpacked, self._size = path, packed, unpacked, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        count: int = self._unpacked.readinto(buffer)  # type: ignore[attr-defined]
        self._size += count
        check_expansion(self._path, self._packed.tell(), self._size)
        return count


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """The path `-` is standard input."""
    if without_compression(path) != path and not is_pipe(path):
        with _open(path) as (packed, content):  # a quick look ahead, as parsing all that is allowed can take minutes
            while packed.tell() < _LOOK_AHEAD and content.read(2**20):
                pass
    with _open(path) as (_, content):
        yield content


@contextmanager
def _open(path: Path) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """The file, and its unpacked content."""
    try:
        with ExitStack() as stack:
            packed = _own_stdin() if path == STDIN else stack.enter_context(path.open("rb"))
            content = stack.enter_context(xopen(packed, "rb", threads=0))
            yield packed, content if is_pipe(path) else io.BufferedReader(_Unpacked(path, packed, content), 2**16)
    except DAMAGE as error:
        raise DirectQEError(f"{path}: could not be read: {getattr(error, 'strerror', None) or error}") from None


def _own_stdin() -> BinaryIO:
    """Python aborts at its exit if a thread is still waiting in the buffer of `sys.stdin`."""
    buffer = sys.stdin.buffer
    return open(buffer.fileno(), "rb", closefd=False) if isinstance(buffer, io.BufferedReader) else buffer


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """For a format that is not read from start to end: the file, or a temporary plain copy of a compressed one."""
    if without_compression(path) == path:
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="directqe-") as folder:
        plain = Path(folder, without_compression(path).name)
        with open_bytes(path) as content, plain.open("wb") as file:
            shutil.copyfileobj(content, file)
        yield plain


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[Line]:
    """Lines end at `\\n` only: U+2028, U+0085 and form feeds are text."""
    number = 0
    with open_bytes(path) as content:
        file = io.TextIOWrapper(content, _codec(encoding), "surrogateescape", newline="\n")
        try:
            for number, original in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), ""), start=1):
                if original != "\ufeff":  # an empty file may have the mark
                    yield _line(original, Place(path, number), encoding)
        except UnicodeError as error:
            raise unexpected(Place(path, number + 1), f"{encoding} text", f"{error}. {_ENCODING_ADVICE}") from None


def sound_lines(path: Path, encoding: str = "utf-8") -> Iterator[Line]:
    """The lines of a file in which no line can be passed over."""
    for line in read_lines(path, encoding):
        if line.fault:
            raise line.fault
        yield line


def write_originals(texts: Iterator[str], out: BinaryIO, encoding: str) -> None:
    """Write `original` lines as the bytes that they were read from."""
    out.writelines(codecs.iterencode(texts, _codec(encoding), "surrogateescape"))


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise unexpected("encoding", "a name such as utf-16 or gb18030", repr(encoding)) from None
    return codecs.lookup(encoding).name.removesuffix("-sig")  # the mark stays in `original`


def _line(original: str, place: Place, encoding: str) -> Line:
    text = original.rstrip("\r\n").lstrip("\ufeff")  # files that were joined have a mark in mid-file too
    if place.number == 1 and "\r" in text and not original.endswith("\n"):
        raise unexpected(place, "lines that end in LF or CRLF", "lines that end in CR alone")
    if 4 * len(original) > MAX_LINE_BYTES and len(original.encode(errors="replace")) > MAX_LINE_BYTES:
        raise unexpected(place, f"a line of at most {MAX_LINE_BYTES:,} bytes", "a longer one")
    if not (odd := _NOT_TEXT.search(text)):
        return Line(text, place, original, None)
    if "\0" in text:
        fault = unexpected(place, "text", "NUL bytes. If the file is UTF-16, set the option `encoding`.")
    else:
        fault = unexpected(place, f"{encoding} text", f"the byte 0x{ord(odd[0]) & 0xFF:02x}. {_ENCODING_ADVICE}")
    return Line(text, place, original, fault)
