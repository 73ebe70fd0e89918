"""What a shard, or a whole run's pseudo data, looks like."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from directqe.data.parquet import SCHEMA, ExampleFile, from_table
from directqe.errors import unexpected
from directqe.example import Example

SCORE_BINS = np.arange(11) / 10


@dataclass
class Statistics:
    rows_by_round: Counter[str] = field(default_factory=Counter)
    rows_by_origin: Counter[str] = field(default_factory=Counter)
    words: int = 0
    bad_words: int = 0
    histogram: np.ndarray = field(default_factory=lambda: np.zeros(len(SCORE_BINS) - 1, int))
    distinct_rows: int = 0  # counting once a pair that several rounds rewrote alike

    @property
    def rows(self) -> int:
        return self.rows_by_round.total()


def find_shards(path: Path) -> list[Path]:
    """One shard, or those in a round's folder, a dataset's or a pair's results."""
    shards = [path] if path.is_file() else sorted(filter(_is_generated, path.rglob("shard-*.parquet")))
    if not shards:
        raise unexpected(path, "a shard or a folder of shards", "none" if path.exists() else "no such path")
    return shards


def _is_generated(shard: Path) -> bool:
    """A teacher's copy of a shard lies in taught/<pair>/round=<r>/."""
    return shard.parts[-4:-3] != ("taught",)


def measure(shards: Sequence[Path]) -> Statistics:
    statistics, hashes = Statistics(), [np.zeros(0, np.int64)]
    for shard in shards:
        for table in ExampleFile(shard).tables():
            if table["tags"].type != SCHEMA.field("tags").type or not _is_labelled(table):
                raise unexpected(shard, "pseudo-QE data", "rows with no tags or score")
            tags = pc.list_flatten(table["tags"])
            statistics.rows_by_round[shard.parent.name] += len(table)
            if "origin" in table.schema.names:  # format 1 has no such column
                statistics.rows_by_origin.update(filter(None, table["origin"].to_pylist()))
            statistics.words += len(tags)
            statistics.bad_words += pc.sum(pc.equal(tags, "BAD"), min_count=0).as_py()
            statistics.histogram += np.histogram(table["score"].drop_null().to_numpy(), SCORE_BINS)[0]
            hashes.append(_row_hashes(table))
    statistics.distinct_rows = len(np.unique(np.concatenate(hashes)))
    return statistics


def _is_labelled(table: pa.Table) -> bool:
    """A row whose source was changed has no label but `critical`."""
    allowed = pc.sum(pc.equal(table["origin"], "meaning"), min_count=0).as_py() if "origin" in table.schema.names else 0
    return bool(max(table["tags"].null_count, table["score"].null_count) <= allowed)


def _row_hashes(table: pa.Table) -> np.ndarray:
    rows = zip(table["src"].to_pylist(), pc.binary_join(table["mt"], " ").to_pylist(), strict=True)
    return np.fromiter(map(hash, rows), np.int64)


def sample(shards: Sequence[Path], count: int, seed: int = 1) -> list[Example]:
    """Up to `count` different rows, each as likely as any other."""
    random, examples = np.random.default_rng(seed), []
    starts = np.cumsum([0, *(len(ExampleFile(shard)) for shard in shards)])
    for row in sorted(random.choice(starts[-1], min(count, starts[-1]), replace=False)):
        shard = np.searchsorted(starts, row, side="right") - 1
        place = int(row - starts[shard])
        examples += from_table(next(ExampleFile(shards[shard]).tables(place, place + 1)))
    return examples
