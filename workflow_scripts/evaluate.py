from pathlib import Path

from directqe.evaluation.evaluate import evaluate
from directqe.workflow.job import dev_file, run_job
from directqe.workflow.plan import Plan

run_job(
    evaluate,
    snakemake,
    model=Path(snakemake.input.assembled).parent,
    prepared=snakemake.input.prepared,
    dev=dev_file(snakemake),
    pretrained=list(zip(snakemake.input.pretrained, snakemake.input.backbones, strict=True)),
    encoders=Plan(snakemake.config).encoders(snakemake.wildcards, distilled=snakemake.rule == "evaluate_distilled"),
    predictions=snakemake.output.predictions,
)
