from directqe.data.mix import mix
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(mix, pairs=job.model.mixed_pairs(), out=job.out)
