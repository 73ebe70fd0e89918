from pathlib import Path

from directqe.prediction.distill import distill
from directqe.workflow.job import dev_file, run_job

run_job(
    distill,
    snakemake,
    teacher=Path(snakemake.input.assembled).parent,
    prepared=snakemake.input.prepared,
    dataset=snakemake.input.dataset or None,
    dev=dev_file(snakemake),
    backbone_folder=snakemake.input.backbone,
)
