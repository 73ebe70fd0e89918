# The paper's baselines and analyses. A variant runs the main rules under changed settings, in a folder of its own.

from directqe.workflow.plan import Plan
from directqe.workflow.studies import STUDIES, StudyPlan

variants = StudyPlan(plan, config)
VARIANT = f"{PAIR}/studies/variants/{{variant}}"


wildcard_constraints:
    study="|".join(STUDIES),
    variant=r"[\w.-]+",


rule train_predictor:
    """Teach an NMT-based baseline to predict each target word from the source and the words around it."""
    input:
        unpack(plan.predictor_inputs),
    output:
        directory(f"{PAIR}/predictors/{{backbone}}"),
    log:
        f"{PAIR}/logs/train_predictor-{{backbone}}.log",
    benchmark:
        f"{PAIR}/benchmarks/train_predictor-{{backbone}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=12000,
        runtime=1440,
        gpu=GPUS,
        nodes=1,
    params:
        settings=plan.predictor_settings,
    script:
        "../workflow_scripts/train_predictor.py"


use rule train_predictor as train_predictor_variant with:
    input:
        unpack(variants.of(Plan.predictor_inputs)),
    output:
        directory(f"{VARIANT}/predictors/{{backbone}}"),
    log:
        f"{VARIANT}/logs/train_predictor-{{backbone}}.log",
    benchmark:
        f"{VARIANT}/benchmarks/train_predictor-{{backbone}}.tsv"
    params:
        settings=variants.of(Plan.predictor_settings),


use rule generate as generate_variant with:
    output:
        f"{VARIANT}/pseudo/round={{round}}/shard-{{shard}}.parquet",
    log:
        f"{VARIANT}/logs/generate-{{round}}-{{shard}}.log",
    benchmark:
        f"{VARIANT}/benchmarks/generate-{{round}}-{{shard}}.tsv"
    params:
        settings=variants.of(lambda plan, w: plan.generate_settings(sharded=True)),


use rule generate_held_out as generate_held_out_variant with:
    output:
        f"{VARIANT}/pseudo_held_out.parquet",
    log:
        f"{VARIANT}/logs/generate-held_out.log",
    benchmark:
        f"{VARIANT}/benchmarks/generate-held_out.tsv"
    params:
        settings=variants.of(lambda plan, w: plan.generate_settings(sharded=False)),


use rule collect as collect_variant with:
    input:
        variants.of(Plan.shards),
    output:
        f"{VARIANT}/pseudo/_dataset.json",
    log:
        f"{VARIANT}/logs/collect.log",
    params:
        settings=variants.of(lambda plan, w: plan.collect_settings()),


use rule pretrain as pretrain_variant with:
    input:
        unpack(variants.of(Plan.pretrain_inputs)),
    output:
        directory(f"{VARIANT}/pretrained/{{backbone}}"),
    log:
        f"{VARIANT}/logs/pretrain-{{backbone}}.log",
    benchmark:
        f"{VARIANT}/benchmarks/pretrain-{{backbone}}.tsv"
    params:
        settings=variants.of(Plan.pretrain_settings),


use rule finetune as finetune_variant with:
    input:
        unpack(variants.of(Plan.finetune_inputs)),
    output:
        directory(f"{VARIANT}/members/{{member}}"),
    log:
        f"{VARIANT}/logs/finetune-{{member}}.log",
    benchmark:
        f"{VARIANT}/benchmarks/finetune-{{member}}.tsv"
    params:
        settings=variants.of(Plan.finetune_settings),


rule study:
    """Measure what one claim of the paper is about, and say whether it holds."""
    input:
        variants.inputs,
        prepared=f"{PAIR}/data",
    output:
        f"{PAIR}/studies/{{study}}.json",
        figure=f"{PAIR}/studies/{{study}}.svg",
    log:
        f"{PAIR}/logs/study-{{study}}.log",
    benchmark:
        f"{PAIR}/benchmarks/study-{{study}}.tsv"
    conda:
        ENVIRONMENT
    threads: ONE_GPU_THREADS
    resources:
        mem_mb=12000,
        runtime=120,
        gpu=ONE_GPU,
    params:
        settings=variants.settings,
    script:
        "../workflow_scripts/study.py"


use rule write_report as add_studies_to_report with:
    input:
        unpack(plan.report_inputs),
        page=f"{PAIR}/report.html",
        studies=[f"{PAIR}/studies/{study}.json" for study in STUDIES],
    output:
        # The page is rewritten in place. Were the studies among its own inputs, `all` would run them.
        touch(f"{PAIR}/studies/.reported"),
    log:
        f"{PAIR}/logs/add_studies_to_report.log",


rule studies:
    input:
        expand(f"{PAIR}/studies/.reported", pair=plan.pairs),
