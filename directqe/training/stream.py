"""Training batches from Parquet files of any size: shuffled, seeded, and able to start anywhere."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from directqe.data.parquet import ExampleFile, from_table
from directqe.example import Example
from directqe.models.batches import Batch, Window, group
from directqe.streams import chunks

_POOL_BLOCKS = 16  # blocks from all over a pass are mixed in memory, this many at a time


class Position(NamedTuple):
    pool: int = 0
    batch: int = 0


class Step(NamedTuple):
    batch: Batch
    is_filler: bool  # the batch had too few sentences for every process to have its own
    sentences: int  # in the batch of all processes together
    done: float  # the share of the stream that is behind, with this batch
    next: Position


class _Block(NamedTuple):
    path: Path
    number: int
    rows: int


@dataclass
class Stream:
    passes: Sequence[Sequence[Path]]  # the files of each pass
    encode: Callable[[list[Example], int], list[Window]]  # also takes the number of the pool
    collate: Callable[[list[Window], int], Batch]  # also takes the number of the pass
    batch_pieces: int
    seed: int

    def rows(self) -> int:
        return sum(block.rows for _, blocks in self._pools() for block in blocks)

    def steps(self, start: Position, rank: int = 0, processes: int = 1) -> Iterator[Step]:
        """Every process walks the same batches, and takes its own part of each."""
        return chain.from_iterable(self.steps_by_pool(start, rank, processes))

    def steps_by_pool(self, start: Position, rank: int = 0, processes: int = 1) -> list[Iterator[Step]]:
        """None has read anything yet, and none depends on another."""
        pools = list(self._pools())
        rows = np.cumsum([0, *(sum(block.rows for block in blocks) for _, blocks in pools)]).tolist()

        def steps_of(pool: int) -> Iterator[Step]:
            epoch, blocks = pools[pool]
            batches = self._batches(pool, blocks)
            for number in range(start.batch if pool == start.pool else 0, len(batches)):
                windows, local_windows = batches[number], batches[number][rank::processes]
                done = (rows[pool] + (rows[pool + 1] - rows[pool]) * (number + 1) / len(batches)) / rows[-1]
                yield Step(
                    self.collate(local_windows or windows, epoch),
                    not local_windows,
                    len(windows),
                    done,
                    Position(pool, number + 1),
                )

        return [steps_of(pool) for pool in range(start.pool, len(pools))]

    def _pools(self) -> Iterator[tuple[int, list[_Block]]]:
        for epoch, paths in enumerate(self.passes):
            blocks = [_Block(path, *block) for path in paths for block in enumerate(ExampleFile(path).block_rows())]
            order = np.random.default_rng([self.seed, 0, epoch]).permutation(len(blocks))
            yield from ((epoch, pool) for pool in chunks((blocks[i] for i in order), _POOL_BLOCKS))

    def _batches(self, pool: int, blocks: list[_Block]) -> list[list[Window]]:
        random = np.random.default_rng([self.seed, 1, pool])
        files = {path: ExampleFile(path) for path in {block.path for block in blocks}}
        examples = [example for block in blocks for example in from_table(files[block.path].table(block.number))]
        windows = self.encode(examples, pool)
        batches = group((windows[i] for i in random.permutation(len(windows))), self.batch_pieces)
        return [batches[i] for i in random.permutation(len(batches))]
