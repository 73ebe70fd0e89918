from directqe.models.importing import import_encoder
from directqe.workflow.job import run_job

run_job(import_encoder, snakemake)
