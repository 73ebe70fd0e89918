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
    datasets=job.inputs("datasets"),
    trained=job.inputs("trained"),
    studies=job.inputs("studies"),
    out=snakemake.input.get("page", job.out),
    benchmarks=job.model.benchmarks(),
)
