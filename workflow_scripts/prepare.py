from directqe.data.prepare import prepare
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    prepare,
    pair=job.plan.pairs[snakemake.wildcards.pair],
    downloads=job.plan.downloads,
    out=job.out,
    threads=job.threads,
)
