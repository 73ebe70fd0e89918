from directqe.studies.study import run_study
from directqe.workflow.job import run_job
from directqe.workflow.plan import Plan
from directqe.workflow.studies import StudyPlan

run_job(
    run_study,
    snakemake,
    compared=StudyPlan(Plan(snakemake.config), snakemake.config).compared(snakemake.wildcards),
    prepared=snakemake.input.prepared,
    figure=snakemake.output.figure,
)
