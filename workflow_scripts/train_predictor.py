from directqe.studies.predictor import train_predictor
from directqe.workflow.job import run_job

run_job(
    train_predictor,
    snakemake,
    prepared=snakemake.input.prepared,
    dataset=snakemake.input.get("dataset"),
    held_out=snakemake.input.get("held_out"),
    backbone_folder=snakemake.input.backbone,
)
