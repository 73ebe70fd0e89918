"""A Parquet file, or a folder of them whose subfolders may name columns, as in `round=0/`."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq

from directqe.errors import unexpected
from directqe.formats.columns import Columns
from directqe.formats.lines import MAX_LINE_BYTES, check_expansion, unpacked
from directqe.formats.record import Document, Place, Record

_BATCH_ROWS = 256  # a batch of the longest texts allowed still fits in memory


class Parquet(Document):
    def records(self) -> Iterator[Record]:
        with self._dataset() as dataset:
            columns = Columns(dataset.schema.names, self.reading, self.path)
            self.column_types = dict(zip(columns.names, dataset.schema.types, strict=True))
            self.say(str(columns))
            for first, batch in self._batches(dataset):
                rows = zip(*(column.to_pylist() for column in batch.columns), strict=True)
                for unit, values in enumerate(rows, start=first):
                    yield columns.record(values, Place(self.path, unit + 1, "row"), unit, values)

    def copy(self, units: Container[int], outs: Sequence[BinaryIO]) -> None:
        """A folder becomes one file."""
        with self._dataset() as dataset, pq.ParquetWriter(outs[0], dataset.schema, compression="zstd") as writer:
            pending = []
            for first, batch in self._batches(dataset):
                pending.append(batch.filter([unit in units for unit in range(first, first + len(batch))]))
                if len(pending) == 100:
                    writer.write_table(pa.Table.from_batches(pending))
                    pending.clear()
            writer.write_table(pa.Table.from_batches(pending, dataset.schema))

    def _batches(self, dataset: Any) -> Iterator[tuple[int, pa.RecordBatch]]:
        first = 0
        for batch in dataset.to_batches(batch_size=_BATCH_ROWS, use_threads=False, batch_readahead=0):
            if batch.nbytes > MAX_LINE_BYTES * max(len(batch), 1):
                where = Place(self.path, first + 1, "row")
                raise unexpected(where, f"rows of at most {MAX_LINE_BYTES:,} bytes", "longer ones")
            if len(batch):
                yield first, batch
            first += len(batch)

    @contextmanager
    def _dataset(self) -> Iterator[Any]:
        try:
            with unpacked(self.path) as path:
                yield _open_dataset(path)
        except FileNotFoundError:
            raise unexpected(self.path, "a Parquet file", "no such file") from None
        except (pa.ArrowException, UnicodeError, OSError) as error:
            if isinstance(error, OSError) and error.errno:  # the system's, such as a full disk
                raise
            raise unexpected(self.path, "whole Parquet files", str(error).splitlines()[0]) from None


def _open_dataset(path: Path) -> Any:
    """With the columns of all its files, and not only of the first."""
    found = pyarrow.dataset.dataset(path, format="parquet", partitioning="hive")
    if not (files := list(found.get_fragments())):
        raise unexpected(path, "a folder of Parquet files", "none in it")
    for file in files:
        _check_sizes(file)
    schemas = [found.schema, *(file.physical_schema for file in files)]
    return found.replace_schema(pa.unify_schemas(schemas)) if len(files) > 1 else found


def _check_sizes(file: Any) -> None:
    for number in range(file.metadata.num_row_groups):
        group = file.metadata.row_group(number)
        packed = sum(group.column(column).total_compressed_size for column in range(group.num_columns))
        check_expansion(file.path, packed, group.total_byte_size)
