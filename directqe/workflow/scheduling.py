"""Snakemake told what to rerun. By itself it goes by file dates, and by records that it keeps in the working directory.

It has no hook between building its graph of jobs and choosing among them, so this wraps the method that chooses.
The Snakefile marks every input `ancient`, which leaves Snakemake to see only what is missing or forced.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from filelock import FileLock, Timeout
from snakemake.dag import DAG

from directqe.config.loading import read_yaml
from directqe.errors import DirectQEError
from directqe.text.display import inert
from directqe.workflow.forecast import WANTS_FORECAST, forecast
from directqe.workflow.freshness import Freshness
from directqe.workflow.ownership import check_outputs
from directqe.workflow.plan import Plan
from directqe.workflow.receipts import Step

_choose_jobs = DAG.update_needrun
_locks: list[object] = []  # held until the process ends, however it ends


@contextmanager
def as_one_message() -> Iterator[None]:
    try:
        yield
    except DirectQEError as error:
        sys.exit(f"Error: {inert(str(error))}")


def start(workflow: Any, config: dict[str, Any]) -> Plan:
    """Check the config and, unless this is one job on a cluster's node, take over the choice of jobs."""
    files = [Path(file) for file in workflow.overwrite_configfiles]
    with as_one_message():
        for file in files:
            read_yaml(file)
        plan = Plan(config)
    if workflow.is_main_process:
        print(inert(_describe(files, config, plan)), file=sys.stderr)
        _choose_by_receipts(plan)
    return plan


def _describe(files: list[Path], config: dict[str, Any], plan: Plan) -> str:
    origin = ", ".join(map(str, files)) or ("--config alone" if config else "no file, so the defaults")
    data = "the sample that ships with directqe" if plan.uses_sample else f"the pairs {', '.join(plan.pairs)}"
    return f"Config: {origin}. Data: {data}. Results: {plan.results}"


def _choose_by_receipts(plan: Plan) -> None:
    async def choose_jobs(dag: Any, create_inventory: bool = False) -> None:
        workflow = dag.workflow
        workflow.dag_settings.rerun_triggers = frozenset()  # whatever a profile says
        executes = workflow.executor_plugin is not None and not workflow.dryrun
        jobs = {Step.of(job): job for level in dag.toposorted() for job in level if job.params.get("settings")}
        with as_one_message():
            if executes and not _locks:
                _lock(Path(plan.results))
            freshness = Freshness(plan, list(jobs))
            running = await _force(dag, jobs, freshness)
            if workflow.executor_plugin is not None:
                check_outputs(running, freshness.user_inputs, freshness.receipts)
            if os.environ.pop(WANTS_FORECAST, None):
                print(inert(forecast(plan, running, workflow.cores)), file=sys.stderr)
            for job in jobs.values():
                dag.reason(job).no_metadata = False  # it would warn that it can't see changes without its records
            if executes:
                freshness.receipts.save()

    DAG.update_needrun = choose_jobs


async def _force(dag: Any, jobs: dict[Step, Any], freshness: Freshness) -> set[Step]:
    """Force the stale steps. One that lacks an input brings in that input's maker, and so the maker's followers."""
    running = freshness.stale
    while True:
        dag.forcefiles.update(file for step in running for file in jobs[step].output)
        # Snakemake looks at no job that `bfs` finds below one that runs, and then skips it, as its inputs are ancient.
        with patch.object(dag, "bfs", return_value=()):
            await _choose_jobs(dag)
        needed = freshness.with_followers([step for step, job in jobs.items() if dag.needrun(job)])
        if needed <= running:
            return needed
        running = running | needed


def _lock(results: Path) -> None:
    try:
        results.mkdir(parents=True, exist_ok=True)
        with suppress(NotImplementedError):  # some cluster file systems have no locks
            _locks.append(FileLock(results / ".lock", timeout=0).acquire())
    except Timeout:
        raise DirectQEError(f"another run is using {results}. Wait for it, or choose another results_dir.") from None
    except OSError as error:
        raise DirectQEError(f"{results}: could not be written: {error.strerror}") from None
