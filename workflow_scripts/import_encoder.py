from directqe.models.importing import import_encoder
from directqe.workflow.job import run_job
from directqe.workflow.plan import Plan

run_job(import_encoder, snakemake, name=Plan(snakemake.config).encoder_name(snakemake.wildcards))
