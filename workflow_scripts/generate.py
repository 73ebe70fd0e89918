from directqe.pseudo.generate import generate
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    generate,
    pairs="parallel",
    prepared=snakemake.input.prepared,
    generator=snakemake.input.generator,
    backbone_folder=snakemake.input.backbone,
    round=snakemake.wildcards.round,
    shard=snakemake.wildcards.shard,
    out=job.out,
    threads=job.threads,
)
