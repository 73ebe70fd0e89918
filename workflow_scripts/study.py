from directqe.studies.study import run_study
from directqe.workflow.job import WorkflowJob
from directqe.workflow.studies import StudyPlan

job = WorkflowJob(snakemake)
job.run(
    run_study,
    compared=StudyPlan(job.plan, snakemake.config).compared(snakemake.wildcards),
    prepared=snakemake.input.prepared,
    figure=snakemake.output.figure,
    out=job.out,
    threads=job.threads,
)
