"""Examples in Parquet, as a person would want to read them: prepared data and pseudo-QE shards alike."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from directqe.data.example import LABEL_FIELDS, Example, Level
from directqe.data.tags import bad_flags, tag_names
from directqe.storage import atomic, check_stamp, damaged, stamp

BLOCK_ROWS = 1000  # a row group: the unit of streaming, sharding and shuffling

_WORDS = pa.list_(pa.string())
_TAG_COLUMNS = ("tags", "gap_tags", "source_tags")
SCHEMA = pa.schema(
    {"id": pa.int64(), "src": pa.string(), "ref": _WORDS, "mt": _WORDS}
    | dict.fromkeys(_TAG_COLUMNS, _WORDS)
    | {"score": pa.float64()}
).with_metadata({"directqe": json.dumps(stamp("data file"))})


def to_table(examples: Sequence[Example]) -> pa.Table:
    columns = {name: [getattr(example, name) for example in examples] for name in SCHEMA.names}
    columns["src"] = [" ".join(words) for words in columns["src"]]
    for name in _TAG_COLUMNS:
        columns[name] = [tags and tag_names(tags) for tags in columns[name]]
    return pa.table(columns, schema=SCHEMA)


def from_table(table: pa.Table) -> list[Example]:
    def example(row: dict[str, Any]) -> Example:
        for name in _TAG_COLUMNS:
            row[name] = bad_flags(row[name])
        return Example(**row | {"src": row["src"].split()})

    return [example(row) for row in table.select(SCHEMA.names).to_pylist()]


def write_tables(path: Path, tables: Iterable[pa.Table]) -> None:
    """Stream tables of any size into one file of full blocks."""
    with (
        atomic(path) as draft,
        pq.ParquetWriter(draft, SCHEMA, compression="zstd", write_page_checksum=True) as writer,
    ):
        pending = SCHEMA.empty_table()
        for table in tables:
            pending = pa.concat_tables([pending, table])
            if whole := len(pending) - len(pending) % BLOCK_ROWS:
                writer.write_table(pending[:whole], BLOCK_ROWS)
                pending = pending[whole:]
        if len(pending):
            writer.write_table(pending)


def write_examples(path: Path, examples: Sequence[Example]) -> None:
    write_tables(path, [to_table(examples)])


@contextmanager
def _intact(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise
    except (pa.ArrowException, OSError) as error:
        raise damaged(path, error) from error


def open_parquet(path: Path) -> pq.ParquetFile:
    with _intact(path):
        return pq.ParquetFile(path, page_checksum_verification=True)


class ExampleFile:
    """A stored file of examples, read a block at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = open_parquet(path)
        check_stamp(path, json.loads((self._file.schema_arrow.metadata or {}).get(b"directqe", "{}")), "data file")
        self.blocks: int = self._file.num_row_groups

    def __len__(self) -> int:
        return int(self._file.metadata.num_rows)

    def __iter__(self) -> Iterator[Example]:
        return (example for table in self.tables() for example in from_table(table))

    def labelled_levels(self) -> list[Level]:
        """Those that any example has."""
        with _intact(self.path):
            labels = self._file.read(list(LABEL_FIELDS.values()))
        return [level for level, name in LABEL_FIELDS.items() if labels[name].null_count < len(self)]

    def block_rows(self) -> list[int]:
        return [min(BLOCK_ROWS, len(self) - first) for first in range(0, len(self), BLOCK_ROWS)]

    def spread(self, blocks: int) -> Iterator[Example]:
        """The examples of at most `blocks` blocks, from all over the file."""
        for block in range(0, self.blocks, self.blocks // blocks + 1):
            yield from from_table(self.table(block))

    def table(self, block: int) -> pa.Table:
        with _intact(self.path):
            return self._file.read_row_group(block, use_threads=False)

    def tables(self, start: int = 0, stop: int | None = None) -> Iterator[pa.Table]:
        """The rows from `start` to `stop`, in pieces."""
        stop = len(self) if stop is None else stop
        for block in range(start // BLOCK_ROWS, -(-stop // BLOCK_ROWS)):
            first = block * BLOCK_ROWS
            yield self.table(block)[max(start - first, 0) : stop - first]
