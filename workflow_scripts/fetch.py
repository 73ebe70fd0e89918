from directqe.data.fetch import fetch
from directqe.workflow.job import run_job
from directqe.workflow.plan import Plan

run_job(fetch, snakemake, location=Plan(snakemake.config).fetched[snakemake.wildcards.name])
