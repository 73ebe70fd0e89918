from directqe.training.detector import finetune
from directqe.workflow.job import run_job

run_job(
    finetune,
    snakemake,
    prepared=snakemake.input.prepared,
    pretrained=snakemake.input.pretrained or None,
    backbone_folder=snakemake.input.backbone,
)
