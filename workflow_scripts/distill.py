from pathlib import Path

from directqe.training.distill import distill
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    distill,
    teacher=Path(snakemake.input.assembled).parent,
    prepared=snakemake.input.prepared,
    dataset=snakemake.input.dataset or None,
    dev=job.dev,
    backbone_folder=snakemake.input.backbone,
    job=job.training,
)
