"""The generate stage: one shard of one round, streamed to Parquet."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import pyarrow as pa

from directqe.config.settings import Noise
from directqe.data.labelled import label_from_post_edit
from directqe.data.parquet import from_table, to_table, write_tables
from directqe.data.prepared import Prepared
from directqe.models.generator import Generator
from directqe.models.hardware import set_up
from directqe.progress import Progress
from directqe.pseudo.alignment import Aligner
from directqe.pseudo.fit import fit_edits
from directqe.pseudo.lexicon import Lexicon
from directqe.pseudo.rewrite import Rewriter

log = logging.getLogger(__name__)

_FITTED_BLOCKS, _ALIGNED_BLOCKS, _LEXICON_BLOCKS = 8, 12, 100  # samples, as every shard's job reads them anew


def generate(
    *,
    pairs: Literal["parallel", "held_out"],
    prepared: Path,
    generator: Path,
    backbone_folder: Path,
    noise: Noise,
    seed: int,
    round: int = 0,
    shard: int = 0,
    shards: int = 1,
    out: Path,
    threads: int = 1,
) -> None:
    """Rewrite part `shard` of `shards` of the prepared parallel or held-out pairs."""
    network = Generator.load(generator, backbone_folder).for_prediction(set_up(threads))
    data = Prepared(prepared)
    if noise.kind == "edits" and noise.edits.fit and data.has("train"):
        noise = noise.model_copy(update={"edits": fit_edits(data.open("train").spread(_FITTED_BLOCKS), noise.edits)})
        log.info("edits, as fitted to the training split: %s", noise.edits)
    corpus, has_edits = data.open("parallel"), noise.kind == "edits"
    rewrite = Rewriter(network, Lexicon(corpus.spread(_LEXICON_BLOCKS) if has_edits else (), network), noise)
    file, aligner = data.open(pairs), Aligner(corpus.spread(_ALIGNED_BLOCKS)) if has_edits else None
    start, stop = (len(file) * part // shards for part in (shard, shard + 1))

    def tables() -> Iterator[pa.Table]:
        progress, rows = Progress("generating"), 0
        for table in filter(len, file.tables(start, stop)):
            given = from_table(table)
            examples = rewrite(given, (seed, round, shard))
            if round == 0:  # the user's own MT would be the same in every round
                examples += [label_from_post_edit(pair) for pair in given if pair.mt]
            yield to_table(list(map(aligner.with_source_tags, examples)) if aligner else examples)
            rows += len(table)
            progress.advance(len(table), rows / (stop - start))

    write_tables(out, tables())
