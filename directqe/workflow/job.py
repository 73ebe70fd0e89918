"""Run a stage as a workflow job: with a log file, its share of the machine, a receipt, and errors as one message."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import validate_call

from directqe.data.prepared import Prepared
from directqe.errors import DirectQEError
from directqe.machine import FIXED_THREADS, cpu_count
from directqe.text.display import inert
from directqe.workflow.model_plan import ModelPlan
from directqe.workflow.plan import Plan
from directqe.workflow.receipts import Receipts, Step
from directqe.workflow.resources import claim_gpus
from directqe.workflow.studies import StudyPlan

log = logging.getLogger("directqe")


class WorkflowJob:
    """What a script has from its `snakemake` object. None of it but the rule's settings and inputs reruns a job."""

    def __init__(self, snakemake: Any) -> None:
        self._snakemake, self._step = snakemake, Step.of(snakemake)
        self.plan = Plan(snakemake.config)
        self.receipts = Receipts(Path(self.plan.results))
        self.out, self.threads = self._step.outputs[0], min(snakemake.threads, cpu_count())

    @property
    def training(self) -> dict[str, Any]:
        """The `Job` of a training stage."""
        runtime, version = self.plan.config.runtime, self._step.settings["version"]
        return {"out": self.out, "threads": self.threads, "runtime": runtime, "version": version}

    @property
    def model(self) -> ModelPlan:
        """For a study's variant, the variant's."""
        wildcards, plan = self._snakemake.wildcards, self.plan
        if hasattr(wildcards, "variant"):
            plan = StudyPlan(plan, self._snakemake.config).variant(wildcards)
        return plan.model(wildcards)

    def inputs(self, name: str) -> list[str]:
        """The paths of a named input, which may be one, several or none."""
        given = self._snakemake.input.get(name, [])
        return [given] if isinstance(given, str) else list(given)

    def optional(self, name: str) -> str | None:
        return next(iter(self.inputs(name)), None)

    def prepared(self, part: str) -> str:
        return str(Prepared(Path(self._snakemake.input.prepared)).file(part))

    @property
    def dev(self) -> list[str]:
        """Held-out pseudo data if the rule was given any, and else the prepared dev split."""
        return self.inputs("pseudo_dev") or [self.prepared("dev")]

    @property
    def teacher(self) -> str:
        """The model of start_from if the rule was given that, and else this run's final model."""
        return self.optional("teacher") or str(Path(self._snakemake.input.assembled).parent)

    def run(self, stage: Callable[..., None], **arguments: Any) -> None:
        """Call `stage` with `arguments` and the rule's settings. Text and plain dicts become the types it declares."""
        _log_to(self._snakemake.log[0])
        if self.plan.config.runtime.cpu_threads:
            os.environ[FIXED_THREADS] = "1"
        try:
            self.receipts.withdraw(self._step)
            inputs = self.receipts.input_digests(self._step)
            with claim_gpus(int(self._snakemake.resources.get("gpu", 0))):
                validate_call(stage)(**arguments, **self._step.arguments)
            self.receipts.issue(self._step, inputs)
            self.receipts.save()
        except DirectQEError as error:
            log.error("\nError: %s\n", inert(str(error)))
            sys.exit(1)
        except Exception:
            log.exception("%s failed", stage.__name__)
            sys.exit(1)


def _log_to(path: str) -> None:
    log.setLevel(logging.INFO)
    log.propagate = False
    for handler in (logging.StreamHandler(), logging.FileHandler(path, "w", "utf-8")):
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
        log.addHandler(handler)
