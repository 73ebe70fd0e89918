from pathlib import Path

from directqe.report.page import write_report
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    write_report,
    evaluation=snakemake.input.evaluation,
    predictions=snakemake.input.predictions,
    model=Path(snakemake.input.assembled).parent,
    prepared=snakemake.input.prepared,
    dev=job.dev,
    dataset=snakemake.input.dataset or None,
    trained=list(snakemake.input.trained),
    studies=snakemake.input.get("studies", []),
    out=snakemake.input.get("page", job.out),
    benchmarks=job.plan.benchmarks(snakemake.wildcards),
)
