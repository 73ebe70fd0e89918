from pathlib import Path

from directqe.report.page import write_report
from directqe.workflow.job import dev_file, run_job
from directqe.workflow.plan import Plan

run_job(
    write_report,
    snakemake,
    evaluation=snakemake.input.evaluation,
    predictions=snakemake.input.predictions,
    model=Path(snakemake.input.assembled).parent,
    prepared=snakemake.input.prepared,
    dev=dev_file(snakemake),
    dataset=snakemake.input.dataset or None,
    trained=list(snakemake.input.trained),
    studies=snakemake.input.get("studies", []),
    out=snakemake.input.get("page", snakemake.output[0]),
    benchmarks=Plan(snakemake.config).benchmarks(snakemake.wildcards),
)
