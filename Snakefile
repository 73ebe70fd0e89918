# DirectQE: parallel text -> generator -> pseudo-QE data -> detector -> ensemble -> eval.json and a report.

import re

from snakemake.utils import min_version

from directqe.workflow.resources import heavy_job_threads
from directqe.workflow.scheduling import start
from directqe.workflow.settings import settings

min_version("9.27")

# config.yaml holds the defaults; --configfile and --config go on top of it.
plan = start(workflow, config)
RESULTS = plan.results
PAIR, MODEL = f"{RESULTS}/{{pair}}", f"{RESULTS}/{{model}}"  # a pair alone is a model too, in the same folder
GPUS, ONE_GPU = plan.config.runtime.gpus, min(plan.config.runtime.gpus, 1)
CPU_THREADS = plan.config.runtime.cpu_threads
THREADS = heavy_job_threads(workflow.cores, GPUS, CPU_THREADS)
ONE_GPU_THREADS = heavy_job_threads(workflow.cores, ONE_GPU, CPU_THREADS)
ENVIRONMENT = f"{workflow.basedir}/envs/directqe.yaml"


# Receipts say what is out of date, and file dates do not: see directqe/workflow/scheduling.py.
inputflags:
    ancient,


wildcard_constraints:
    pair="|".join(map(re.escape, plan.pairs)),
    model="|".join(map(re.escape, plan.models)),
    backbone="|".join(map(re.escape, plan.backbones)),
    part=r"train|[^/]+/round=\d+/shard-\d+",
    round=r"\d+",
    shard=r"\d+",
    member=r"\d+",


include: "rules/prepare.smk"
include: "rules/backbones.smk"
include: "rules/generator.smk"
include: "rules/pseudo.smk"
include: "rules/teach.smk"
include: "rules/detector.smk"
include: "rules/ensemble.smk"
include: "rules/evaluate.smk"
include: "rules/distill.smk"
include: "rules/report.smk"
include: "rules/studies.smk"


rule all:
    default_target: True
    input:
        plan.targets,
