"""What the training stages share: how a job runs, and how its task reaches the loop."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import torch

from directqe.config.settings import Runtime
from directqe.storage import fingerprint
from directqe.training.checkpoint import Checkpoint
from directqe.training.loop import Task, Trainer
from directqe.training.processes import ProcessGroup, run_processes


@dataclass(frozen=True)
class Job:
    """Where a stage's result goes, and the resources it has."""

    out: Path
    threads: int = 1
    runtime: Runtime = field(default_factory=Runtime)
    version: int = 1  # of the stage: a checkpoint from another is not resumed

    @property
    def checkpoint(self) -> Path:
        return self.out.with_name(f".{self.out.name}.checkpoint")


def run_stage(build: Callable[[], Task], job: Job, seed: int, depends_on: object) -> None:
    """Train the task that `build` makes. `depends_on` has every setting and input path that shapes it."""
    stamp = fingerprint(job.version, seed, depends_on)

    def work(group: ProcessGroup) -> None:
        torch.manual_seed(seed)
        Trainer(build(), Checkpoint(job.checkpoint, stamp, job.runtime.checkpoint_minutes), group).run(job.out)

    run_processes(work, max(job.runtime.gpus, 1), job.threads)
