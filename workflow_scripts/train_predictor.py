from directqe.studies.predictor import train_predictor
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    train_predictor,
    prepared=snakemake.input.prepared,
    pseudo=job.model.predictor_passes(),
    held_out=job.inputs("held_out"),
    backbone_folder=snakemake.input.backbone,
    job=job.training,
)
