from pathlib import Path

from directqe.assembly.card import with_test_scores
from directqe.evaluation.evaluate import evaluate
from directqe.prediction.locate import find_model
from directqe.storage import read_json
from directqe.workflow.job import WorkflowJob

job = WorkflowJob(snakemake)
model = Path(snakemake.input.assembled).parent
pretrained = zip(job.inputs("pretrained"), job.inputs("backbones"), strict=True)
job.run(
    evaluate,
    model=model,
    prepared=snakemake.input.prepared,
    dev=job.dev,
    before_fine_tuning={Path(folder).name: (folder, backbone) for folder, backbone in pretrained},
    encoders=job.model.encoders(distilled=snakemake.rule == "evaluate_distilled"),
    predictions=snakemake.output.predictions,
    out=job.out,
    threads=job.threads,
)
# The ensemble stage never sees a test set, so that a new one retrains nothing.
job.receipts.amend(model, "README.md", lambda card: with_test_scores(card, find_model(model)[1], read_json(job.out)))
