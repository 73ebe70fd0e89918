from directqe.assembly.assemble import assemble
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    assemble,
    members=job.inputs("members"),
    backbone_folders=job.inputs("backbones"),
    prepared=snakemake.input.prepared,
    dev=job.dev,
    start_from=job.plan.start_from,
    out=job.out,
    threads=job.threads,
)
