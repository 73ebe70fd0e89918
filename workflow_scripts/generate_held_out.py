from directqe.pseudo.generate import generate
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    generate,
    pairs="held_out",
    prepared=snakemake.input.prepared,
    fitted=snakemake.input.fitted,
    generator=job.optional("generator"),
    backbone_folder=job.optional("backbone"),
    out=job.out,
    threads=job.threads,
)
