from directqe.training.detector import pretrain
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    pretrain,
    passes=job.model.pretraining_passes(),
    held_out=job.inputs("held_out"),
    prepared=snakemake.input.prepared,
    generator=job.optional("generator"),
    start=job.optional("start"),
    backbone_folder=snakemake.input.backbone,
    job=job.training,
)
