"""Examples in Parquet, as a person would want to read them: prepared data and pseudo-QE shards alike."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from directqe.example import Example
from directqe.storage import atomic, check_stamp, damaged, stamp
from directqe.targets import TARGETS, Target

BLOCK_ROWS = 1000  # a row group: the unit of streaming, sharding and shuffling

_WORDS = pa.list_(pa.string())


def schema(taught: Sequence[str] = ()) -> pa.Schema:
    """Classes are stored by name. The `taught` targets have a teacher's outputs, so probabilities in their place."""
    columns = {"id": pa.int64(), "dataset": pa.string(), "origin": pa.string(), "src": pa.string()}
    columns |= {"ref": _WORDS, "mt": _WORDS}
    for name, target in TARGETS.items():
        value = pa.string() if target.classes and name not in taught else pa.float64()
        columns[target.field] = value if target.level == "sentence" else pa.list_(value)
    return pa.schema(columns).with_metadata({"directqe": json.dumps(stamp("data file") | {"taught": taught})})


SCHEMA = schema()


def to_table(examples: Sequence[Example], layout: pa.Schema = SCHEMA) -> pa.Table:
    columns = {name: [getattr(example, name) for example in examples] for name in layout.names}
    columns["src"] = [" ".join(words) for words in columns["src"]]
    for target in _stored_by_name(layout):
        names = {value: name for name, value in target.class_values.items()}
        columns[target.field] = _translated(columns[target.field], names)
    return pa.table(columns, schema=layout)


def from_table(table: pa.Table) -> list[Example]:
    """A column that an older format lacks is a missing label."""
    columns = table.select([name for name in SCHEMA.names if name in table.schema.names]).to_pydict()
    columns["src"] = [text.split() for text in columns["src"]]
    for target in _stored_by_name(table.schema):
        columns[target.field] = _translated(columns[target.field], target.class_values)
    return [Example(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]


def _stored_by_name(layout: pa.Schema) -> list[Target]:
    types = dict(zip(layout.names, layout.types, strict=True))
    return [target for target in TARGETS.values() if types.get(target.field) in (pa.string(), _WORDS)]


def _translated(labels: list[Any], by: Mapping[Any, Any]) -> list[Any]:
    return [list(map(by.get, label)) if isinstance(label, list) else by.get(label) for label in labels]


def write_tables(path: Path, tables: Iterable[pa.Table], layout: pa.Schema = SCHEMA) -> None:
    """Stream tables of any size into one file of full blocks."""
    with (
        atomic(path) as draft,
        pq.ParquetWriter(draft, layout, compression="zstd", write_page_checksum=True) as writer,
    ):
        pending = layout.empty_table()
        for table in tables:
            pending = pa.concat_tables([pending, table])
            if whole := len(pending) - len(pending) % BLOCK_ROWS:
                writer.write_table(pending[:whole], BLOCK_ROWS)
                pending = pending[whole:]
        if len(pending):
            writer.write_table(pending)


def write_examples(path: Path, examples: Sequence[Example]) -> None:
    write_tables(path, [to_table(examples)])


def read_examples(paths: Iterable[Path]) -> list[Example]:
    return [example for path in paths for example in ExampleFile(path)]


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
        about = json.loads((self._file.schema_arrow.metadata or {}).get(b"directqe", "{}"))
        check_stamp(path, about, "data file")
        self.taught_targets: list[str] = about.get("taught", [])
        self.blocks: int = self._file.num_row_groups

    def __len__(self) -> int:
        return int(self._file.metadata.num_rows)

    def __iter__(self) -> Iterator[Example]:
        return (example for table in self.tables() for example in from_table(table))

    def labelled_targets(self) -> list[str]:
        """Those that any example has, by the counts in the file's footer."""
        blocks = map(self._file.metadata.row_group, range(self.blocks))
        columns = (block.column(number) for block in blocks for number in range(block.num_columns))
        filled = {column.path_in_schema.split(".")[0] for column in columns if column.statistics.num_values}
        return [name for name, target in TARGETS.items() if target.field in filled]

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
