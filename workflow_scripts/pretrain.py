from directqe.training.detector import pretrain
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    pretrain,
    dataset=snakemake.input.dataset,
    held_out=snakemake.input.held_out,
    generator=snakemake.input.generator,
    backbone_folder=snakemake.input.backbone,
    job=job.training,
)
