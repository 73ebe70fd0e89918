from directqe.training.generator import train_generator
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    train_generator,
    prepared=snakemake.input.prepared,
    backbone_folder=snakemake.input.backbone,
    job=job.training,
)
