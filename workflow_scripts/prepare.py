from directqe.data.prepare import prepare
from directqe.workflow.job import run_job
from directqe.workflow.plan import Plan

plan = Plan(snakemake.config)
run_job(prepare, snakemake, pair=plan.pairs[snakemake.wildcards.pair], downloads=plan.downloads)
