"""Which format reads which file. Each format's module is imported when a file needs it."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from directqe.errors import unexpected
from directqe.formats.aligned import AlignedFiles, prefix_files
from directqe.formats.record import Document, Reading, Record
from directqe.storage import without_compression
from directqe.text.languages import pair_name, same_pair

_FORMATS = {
    "tsv": "delimited.Tsv",
    "csv": "delimited.Csv",
    "jsonl": "jsonl.JsonLines",
    "ndjson": "jsonl.JsonLines",
    "parquet": "parquet.Parquet",
    "xlsx": "xlsx.Workbook",
    "tmx": "tmx.Tmx",
    "xlf": "xliff.Xliff",
    "xliff": "xliff.Xliff",
    "sdlxliff": "xliff.Xliff",
    "mqxliff": "xliff.Xliff",
    "mxliff": "xliff.Xliff",
    "po": "po.Po",
}
ANNOTATED = [name for name, format in _FORMATS.items() if format.startswith(("xlsx", "tmx", "xliff", "po"))]


def ending(path: Path) -> str:
    """`tsv` for Corpus.TSV.gz."""
    return without_compression(path).suffix.lower().removeprefix(".")


def format_of(path: Path) -> str | None:
    """By the name's ending. A folder is one of Parquet files."""
    return _FORMATS["parquet"] if path.is_dir() else _FORMATS.get(ending(path))


def open_table(path: Path, reading: Reading) -> Document:
    """A file that has both sides. With no ending of a format, as for standard input, it is a TSV."""
    module, name = (format_of(path) or _FORMATS["tsv"]).split(".")
    document: Document = getattr(import_module(f"directqe.formats.{module}"), name)([path], reading)
    return document


def has_columns(path: Path) -> bool:
    return not is_prefix(path) and format_of(path) not in (_FORMATS["tmx"], _FORMATS["xliff"], _FORMATS["po"])


def is_prefix(path: Path) -> bool:
    """Whether the path stands for WMT's line-aligned files, and not for a table."""
    return ending(path) not in _FORMATS and (bool(prefix_files(path)) or not path.exists())


def open_labelled(path: Path, reading: Reading) -> Document:
    """A table, or a WMT prefix."""
    if not is_prefix(path):
        return open_table(path, reading)
    files = prefix_files(path)
    if not {"src", "mt"} <= files.keys():
        expected = f"a table, such as {path.name}.tsv, or the files {path.name}.src and {path.name}.mt"
        raise unexpected(path, expected, ", ".join(file.name for file in files.values()) or "neither")
    return AlignedFiles(files, reading)


def of_pair(document: Document) -> Iterator[Record]:
    """Without the records that the file says are of another pair than was asked for. They can't be all."""
    languages = document.reading.languages
    kept, left_out, stated = 0, 0, {}
    for record in document:
        if same_pair(record.languages, languages):
            kept += 1
            yield record
        else:
            left_out += 1
            stated[pair_name(record.languages)] = True
    if left_out and not kept:
        raise unexpected(document.path, pair_name(languages), ", ".join(stated))
    if left_out:
        document.say(f"{left_out:,} segments are left out, as they are {', '.join(stated)}")
