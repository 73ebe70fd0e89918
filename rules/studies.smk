# The paper's baselines and analyses. A variant runs the main rules under changed settings, in a folder of its own.

from directqe.workflow.studies import STUDIES, StudyPlan

variants = StudyPlan(plan, config)
VARIANT, PAIR_VARIANT = (f"{folder}/studies/variants/{{variant}}" for folder in (MODEL, PAIR))


wildcard_constraints:
    study="|".join(STUDIES),
    variant=r"[\w.-]+",


rule train_predictor:
    """Teach an NMT-based baseline to predict each target word from the source and the words around it."""
    input:
        unpack(lambda w: plan.model(w).predictor_inputs(w.backbone)),
    output:
        directory(f"{MODEL}/predictors/{{backbone}}"),
    log:
        f"{MODEL}/logs/train_predictor-{{backbone}}.log",
    benchmark:
        f"{MODEL}/benchmarks/train_predictor-{{backbone}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=12000,
        runtime=1440,
        gpu=GPUS,
        nodes=1,
    params:
        settings=lambda w: plan.model(w).predictor_settings(w.backbone),
    script:
        "../workflow_scripts/train_predictor.py"


use rule train_predictor as train_predictor_variant with:
    input:
        unpack(lambda w: variants.variant(w).model(w).predictor_inputs(w.backbone)),
    output:
        directory(f"{VARIANT}/predictors/{{backbone}}"),
    log:
        f"{VARIANT}/logs/train_predictor-{{backbone}}.log",
    benchmark:
        f"{VARIANT}/benchmarks/train_predictor-{{backbone}}.tsv"
    params:
        settings=lambda w: variants.variant(w).model(w).predictor_settings(w.backbone),


use rule generate as generate_variant with:
    input:
        unpack(lambda w: variants.variant(w).pair(w).generate_inputs()),
    output:
        f"{PAIR_VARIANT}/pseudo/round={{round}}/shard-{{shard}}.parquet",
    log:
        f"{PAIR_VARIANT}/logs/generate-{{round}}-{{shard}}.log",
    benchmark:
        f"{PAIR_VARIANT}/benchmarks/generate-{{round}}-{{shard}}.tsv"
    params:
        settings=lambda w: variants.variant(w).pair(w).generate_settings(sharded=True),


use rule generate_held_out as generate_held_out_variant with:
    input:
        unpack(lambda w: variants.variant(w).pair(w).generate_inputs()),
    output:
        f"{PAIR_VARIANT}/pseudo_held_out.parquet",
    log:
        f"{PAIR_VARIANT}/logs/generate-held_out.log",
    benchmark:
        f"{PAIR_VARIANT}/benchmarks/generate-held_out.tsv"
    params:
        settings=lambda w: variants.variant(w).pair(w).generate_settings(sharded=False),


use rule collect as collect_variant with:
    input:
        lambda w: variants.variant(w).pair(w).shards(),
    output:
        f"{PAIR_VARIANT}/pseudo/_dataset.json",
    log:
        f"{PAIR_VARIANT}/logs/collect.log",
    params:
        settings=lambda w: variants.variant(w).pair(w).collect_settings(),


use rule pretrain as pretrain_variant with:
    input:
        unpack(lambda w: variants.variant(w).model(w).pretrain_inputs(w.backbone)),
    output:
        directory(f"{VARIANT}/pretrained/{{backbone}}"),
    log:
        f"{VARIANT}/logs/pretrain-{{backbone}}.log",
    benchmark:
        f"{VARIANT}/benchmarks/pretrain-{{backbone}}.tsv"
    params:
        settings=lambda w: variants.variant(w).model(w).pretrain_settings(w.backbone),


use rule finetune as finetune_variant with:
    input:
        unpack(lambda w: variants.variant(w).model(w).finetune_inputs(int(w.member))),
    output:
        directory(f"{VARIANT}/members/{{member}}"),
    log:
        f"{VARIANT}/logs/finetune-{{member}}.log",
    benchmark:
        f"{VARIANT}/benchmarks/finetune-{{member}}.tsv"
    params:
        settings=lambda w: variants.variant(w).model(w).finetune_settings(int(w.member)),


rule study:
    """Measure what one claim of the paper is about, and say whether it holds."""
    input:
        variants.inputs,
        prepared=f"{MODEL}/data",
    output:
        f"{MODEL}/studies/{{study}}.json",
        figure=f"{MODEL}/studies/{{study}}.svg",
    log:
        f"{MODEL}/logs/study-{{study}}.log",
    benchmark:
        f"{MODEL}/benchmarks/study-{{study}}.tsv"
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
        unpack(lambda w: plan.model(w).report_inputs()),
        page=f"{MODEL}/report.html",
        studies=[f"{MODEL}/studies/{study}.json" for study in STUDIES],
    output:
        # The page is rewritten in place. Were the studies among its own inputs, `all` would run them.
        touch(f"{MODEL}/studies/.reported"),
    log:
        f"{MODEL}/logs/add_studies_to_report.log",


rule studies:
    input:
        expand(f"{MODEL}/studies/.reported", model=plan.models),
