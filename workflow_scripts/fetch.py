from directqe.data.fetch import fetch
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(fetch, location=job.plan.fetched[snakemake.wildcards.name], out=job.out, mirror=job.plan.config.mirror)
