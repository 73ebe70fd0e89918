"""The teach stage: a trained model labels a file of examples with its scores and probabilities."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from directqe.data.parquet import ExampleFile, from_table, schema, to_table, write_tables
from directqe.models.hardware import set_up
from directqe.prediction.locate import find_model
from directqe.prediction.model import Model
from directqe.progress import Progress
from directqe.pseudo.sources.failures import with_failures
from directqe.storage import atomic
from directqe.targets import TARGETS, relabel


def teach(
    *, teacher: Path, examples: Path, keeps_labels: bool, failures: float, seed: int, out: Path, threads: int = 1
) -> None:
    """For distillation, the teacher replaces all labels, and also labels gross failures of a share of the examples.

    With `keeps_labels` it adds only the targets that the file has no label of, so that a model which starts from the
    teacher does not forget them (learning without forgetting: Li and Hoiem, 2016).
    """
    file, known = ExampleFile(examples), list(find_model(teacher)[1]["weights"])
    taught = [name for name in known if not keeps_labels or name not in file.labelled_targets()]
    if not taught:
        with atomic(out) as draft:
            shutil.copyfile(examples, draft)
        return
    set_up(threads)
    model, layout, progress = Model.load(teacher), schema(taught), Progress("labelling")

    def tables() -> Iterator[pa.Table]:
        for block, table in enumerate(file.tables()):
            rows = with_failures(from_table(table), failures, np.random.default_rng([seed, block]))
            yield to_table(list(relabel(rows, model.estimate(rows), taught if keeps_labels else TARGETS)), layout)
            progress.advance(len(rows), (block + 1) / file.blocks)

    write_tables(out, tables(), layout)
