"""Run a stage as a workflow job: with a log file, its share of the machine, a receipt, and errors as one message."""

import inspect
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import validate_call

from directqe.config import Config, load_config
from directqe.errors import DirectQEError
from directqe.machine import FIXED_THREADS, cpu_count
from directqe.text.display import inert
from directqe.workflow.receipts import Receipts, Step
from directqe.workflow.resources import claim_gpus

log = logging.getLogger("directqe")


def run_job(stage: Callable[..., None], job: Any, **arguments: Any) -> None:
    """Call `stage` with `arguments`, the rule's settings, and, by default, the rule's first output as `out`.

    `job` is the `snakemake` object of a script. Text and plain dicts become the types that the stage declares.
    """
    _log_to(job.log[0])
    config, step = load_config(job.config), Step.of(job)
    arguments |= {name: value for name, value in step.settings.items() if name not in ("stage", "version", "identity")}
    arguments = _placement(stage, job, config) | arguments
    if config.runtime.cpu_threads:
        os.environ[FIXED_THREADS] = "1"
    receipts = Receipts(Path(config.results_dir).expanduser())
    try:
        receipts.withdraw(step)
        inputs = receipts.input_digests(step)
        with claim_gpus(int(job.resources.get("gpu", 0))):
            validate_call(stage)(**arguments)
        receipts.issue(step, inputs)
        receipts.save()
    except DirectQEError as error:
        log.error("\nError: %s\n", inert(str(error)))
        sys.exit(1)
    except Exception:
        log.exception("%s failed", stage.__name__)
        sys.exit(1)


def dev_file(job: Any) -> str:
    """Held-out pseudo data if the rule was given any, and else the prepared dev split."""
    return str(job.input.pseudo_dev or f"{job.input.prepared}/dev.parquet")


def _placement(stage: Callable[..., None], job: Any, config: Config) -> dict[str, Any]:
    """Where the stage writes and what it may use: all that is left out of params, so as to rerun nothing."""
    offered = {"out": job.output[0], "threads": min(job.threads, cpu_count()), "runtime": config.runtime}
    offered |= {"job": offered | {"version": job.params.settings["version"]}, "mirror": config.mirror}
    return {name: value for name, value in offered.items() if name in inspect.signature(stage).parameters}


def _log_to(path: str) -> None:
    log.setLevel(logging.INFO)
    log.propagate = False
    for handler in (logging.StreamHandler(), logging.FileHandler(path, "w", "utf-8")):
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
        log.addHandler(handler)
