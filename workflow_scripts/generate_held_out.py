from directqe.pseudo.generate import generate
from directqe.workflow.job import run_job

run_job(
    generate,
    snakemake,
    pairs=f"{snakemake.input.prepared}/held_out.parquet",
    prepared=snakemake.input.prepared,
    generator=snakemake.input.generator,
    backbone_folder=snakemake.input.backbone,
)
