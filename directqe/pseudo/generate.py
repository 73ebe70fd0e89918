"""The generate stage: one shard of one round, streamed to Parquet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa
import torch

from directqe.config.settings import Noise
from directqe.data.parquet import from_table, to_table, write_tables
from directqe.data.prepared import Prepared
from directqe.example import Example
from directqe.models.calibration import MEASURED, calibrate
from directqe.models.fast.quantization import Ranges
from directqe.models.generator import Generator
from directqe.models.hardware import has_fast_int8, set_up
from directqe.progress import Progress
from directqe.pseudo.fit import Fitted
from directqe.pseudo.sources.edits import GeneratorEdits
from directqe.pseudo.sources.failures import GrossFailures
from directqe.pseudo.sources.fragments import Fragments
from directqe.pseudo.sources.judged import JudgedMt
from directqe.pseudo.sources.masking import PaperMasking
from directqe.pseudo.sources.meaning import MeaningChanges
from directqe.pseudo.sources.own_mt import OwnMt
from directqe.pseudo.sources.source import Draw, ErrorSource

SOURCES: dict[str, type[ErrorSource]] = {
    "edits": GeneratorEdits,
    "masking": PaperMasking,
    "failures": GrossFailures,
    "meaning": MeaningChanges,
    "fragments": Fragments,
    "mt": OwnMt,
    "judged": JudgedMt,
}
_UNLABELLED = {"parallel": "unlabelled", "held_out": "unlabelled_held_out"}  # the part that goes with each
_FEWEST_PAIRS_FOR_INT8 = 2000  # calibrating takes as long as rewriting about 250


class Rewriter:
    """Shares the parallel pairs, or the unlabelled ones, out among their sources of errors, by weight."""

    def __init__(self, noise: Noise, fitted: Fitted, generator: Generator | None, unlabelled: bool = False) -> None:
        sources = (source for source in noise.sources if SOURCES[source.kind].takes_unlabelled_pairs == unlabelled)
        self._weights = {source.kind: source.weight for source in sources}
        self._sources = {kind: SOURCES[kind](noise, fitted, generator) for kind in self._weights}

    def __call__(self, pairs: Sequence[Example], draw: Draw) -> list[Example]:
        """The sources take arcs of a circle in turn, and each pair is a point on it: with 1 in all, one source each."""
        points, start, examples = np.random.default_rng([pairs[0].id, *draw, 1]).random(len(pairs)), 0.0, []
        for kind, weight in self._weights.items():
            if chosen := list(compress(pairs, (points - start) % 1 < weight)):
                source = self._sources[kind]
                if source.takes_restyled_pairs:
                    chosen = [source.restyled(pair, np.random.default_rng([*draw, pair.id, 4])) for pair in chosen]
                examples += [replace(example, origin=kind) for example in source(chosen, draw)]
            start += weight
        return sorted(examples, key=attrgetter("id"))


def generate(
    *,
    pairs: Literal["parallel", "held_out"],
    prepared: Path,
    fitted: Path,
    generator: Path | None,
    backbone_folder: Path | None,
    noise: Noise,
    seed: int,
    round: int = 0,
    shard: int = 0,
    shards: int = 1,
    out: Path,
    threads: int = 1,
) -> None:
    """Part `shard` of `shards` of the parallel pairs and the unlabelled ones, or those held out of both."""
    device, data, fit, network = set_up(threads), Prepared(prepared), Fitted.load(fitted), None
    dataset, parts = data.manifest()["name"], filter(data.has, (pairs, _UNLABELLED[pairs]))
    files = {part: data.open(part) for part in parts}
    bounds = {part: _shard_bounds(len(file), shard, shards) for part, file in files.items()}
    total = sum(stop - start for start, stop in bounds.values())
    if generator and backbone_folder:
        network = Generator.load(generator, backbone_folder)
        ranges = int8_ranges(network, fit.sample, device) if total >= _FEWEST_PAIRS_FOR_INT8 else None
        network.for_prediction(device, ranges)

    def tables() -> Iterator[pa.Table]:
        progress, rows = Progress("generating"), 0
        for part, (start, stop) in bounds.items():
            rewrite = Rewriter(noise, fit, network, unlabelled=part != pairs)
            for table in filter(len, files[part].tables(start, stop)):
                examples = rewrite(from_table(table), Draw(seed, round, shard))
                yield to_table([replace(example, dataset=dataset) for example in examples])
                rows += len(table)
                progress.advance(len(table), rows / total)

    write_tables(out, tables())


def _shard_bounds(rows: int, shard: int, shards: int) -> tuple[int, int]:
    return rows * shard // shards, rows * (shard + 1) // shards


def int8_ranges(generator: Generator, pairs: Sequence[Example], device: torch.device) -> Ranges | None:
    """Measured on some pairs from all over `pairs`, and checked on as many others."""
    spread = pairs[:: max(len(pairs) // (2 * MEASURED), 1)]
    return calibrate(generator, spread[: 2 * MEASURED], device) if has_fast_int8(device) else None
