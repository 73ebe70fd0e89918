from pathlib import Path

from directqe.evaluation.evaluate import evaluate
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
job.run(
    evaluate,
    model=Path(snakemake.input.assembled).parent,
    prepared=snakemake.input.prepared,
    dev=job.dev,
    pretrained=list(zip(snakemake.input.pretrained, snakemake.input.backbones, strict=True)),
    encoders=job.plan.encoders(snakemake.wildcards, distilled=snakemake.rule == "evaluate_distilled"),
    predictions=snakemake.output.predictions,
    out=job.out,
    threads=job.threads,
)
