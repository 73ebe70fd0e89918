from directqe.pseudo.fit import fit
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(fit, prepared=snakemake.input.prepared, out=job.out)
