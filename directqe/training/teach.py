"""The teach stage: a trained model labels a file of examples with its scores and probabilities."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from directqe.data.parquet import ExampleFile, from_table, schema, to_table, write_tables
from directqe.example import Example
from directqe.models.hardware import set_up
from directqe.prediction.locate import find_model
from directqe.prediction.model import Model
from directqe.progress import Progress
from directqe.pseudo.sources.failures import with_failures
from directqe.storage import atomic
from directqe.targets import TARGETS, relabel, with_labels


def teach(
    *,
    teacher: Path,
    backbones: Sequence[Path] = (),
    examples: Path,
    keeps_labels: bool,
    failures: float,
    seed: int,
    out: Path,
    threads: int = 1,
) -> None:
    """For distillation, the teacher replaces all labels, and also labels gross failures of a share of the examples.

    With `keeps_labels` it adds only the targets that the file has no label of, so that a model which starts from the
    teacher does not forget them (learning without forgetting: Li and Hoiem, 2016). It also judges each row that has
    no `critical` label, as spans and pseudo data give that one to some rows alone.
    """
    file, known = ExampleFile(examples), list(find_model(teacher)[1]["weights"])
    taught = [name for name in known if not keeps_labels or name == "critical" or name not in file.labelled_targets()]
    if not taught:
        with atomic(out) as draft:
            shutil.copyfile(examples, draft)
        return
    model = Model.load(teacher, str(set_up(threads)), backbones=backbones)
    layout, progress = schema(taught), Progress("labelling")

    def tables() -> Iterator[pa.Table]:
        for block, table in enumerate(file.tables()):
            rows = with_failures(from_table(table), failures, np.random.default_rng([seed, block]))
            labelled = list(relabel(rows, model.estimate(rows), taught if keeps_labels else TARGETS))
            if keeps_labels and "critical" in taught:
                labelled = list(map(_with_own_verdict, labelled, rows, strict=True))
            yield to_table(labelled, layout)
            progress.advance(len(rows), (block + 1) / file.blocks)

    write_tables(out, tables(), layout)


def _with_own_verdict(labelled: Example, given: Example) -> Example:
    return (
        labelled if given.critical is None else with_labels(labelled, {"critical": float(given.critical)}, ["critical"])
    )
