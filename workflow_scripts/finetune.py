from directqe.training.detector import finetune
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    finetune,
    train=job.optional("taught") or job.prepared("train"),
    dev=job.dev,
    pseudo=job.inputs("pseudo"),
    prepared=snakemake.input.prepared,
    start=job.optional("start"),
    backbone_folder=snakemake.input.backbone,
    job=job.training,
)
