from directqe.assembly.assemble import assemble
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    assemble,
    members=list(snakemake.input.members),
    backbone_folders=list(snakemake.input.backbones),
    prepared=snakemake.input.prepared,
    dev=job.dev,
    out=job.out,
    threads=job.threads,
)
