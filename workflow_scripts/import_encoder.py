from directqe.models.importing import import_encoder
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(import_encoder, name=job.plan.encoder_name(snakemake.wildcards), out=job.out)
