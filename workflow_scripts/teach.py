from directqe.training.teach import teach
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    teach,
    teacher=job.teacher,
    backbones=job.inputs("backbones"),
    examples=job.optional("shard") or job.prepared("train"),
    out=job.out,
    threads=job.threads,
)
