from directqe.training.distill import distill
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    distill,
    teacher=job.teacher,
    prepared=snakemake.input.prepared,
    pseudo=job.inputs("pseudo"),
    train=job.optional("train"),
    dev=job.dev,
    backbone_folder=snakemake.input.backbone,
    job=job.training,
)
