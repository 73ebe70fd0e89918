from directqe.training.detector import finetune
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    finetune,
    prepared=snakemake.input.prepared,
    pretrained=snakemake.input.pretrained or None,
    backbone_folder=snakemake.input.backbone,
    job=job.training,
)
