from pathlib import Path

from directqe.evaluation.evaluate import evaluate
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
pretrained = zip(job.inputs("pretrained"), job.inputs("backbones"), strict=True)
job.run(
    evaluate,
    model=Path(snakemake.input.assembled).parent,
    prepared=snakemake.input.prepared,
    dev=job.dev,
    before_fine_tuning={Path(folder).name: (folder, backbone) for folder, backbone in pretrained},
    encoders=job.model.encoders(distilled=snakemake.rule == "evaluate_distilled"),
    predictions=snakemake.output.predictions,
    out=job.out,
    threads=job.threads,
)
