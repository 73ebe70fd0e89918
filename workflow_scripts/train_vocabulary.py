from directqe.training.vocabulary import train_vocabulary
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(train_vocabulary, prepared=snakemake.input.prepared, out=job.out, threads=job.threads)
