from directqe.pseudo.dataset import collect
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(collect, out=job.out)
