from directqe.studies.predictor import train_predictor
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    train_predictor,
    prepared=snakemake.input.prepared,
    dataset=snakemake.input.get("dataset"),
    held_out=snakemake.input.get("held_out"),
    backbone_folder=snakemake.input.backbone,
    job=job.training,
)
