from directqe.pseudo.generate import generate
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    generate,
    pairs="parallel",
    prepared=snakemake.input.prepared,
    fitted=snakemake.input.fitted,
    generator=job.optional("generator"),
    backbone_folder=job.optional("backbone"),
    round=snakemake.wildcards.round,
    shard=snakemake.wildcards.shard,
    out=job.out,
    threads=job.threads,
)
