from directqe.pseudo.generate import generate
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    generate,
    pairs="held_out",
    prepared=snakemake.input.prepared,
    generator=snakemake.input.generator,
    backbone_folder=snakemake.input.backbone,
    out=job.out,
    threads=job.threads,
)
