rule pretrain:
    """Train a detector on pseudo data, a fresh round each pass."""
    input:
        unpack(lambda w: plan.model(w).pretrain_inputs(w.backbone)),
    output:
        directory(f"{MODEL}/pretrained/{{backbone}}"),
    log:
        f"{MODEL}/logs/pretrain-{{backbone}}.log",
    benchmark:
        f"{MODEL}/benchmarks/pretrain-{{backbone}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=12000,
        runtime=1440,
        gpu=GPUS,
        nodes=1,
    params:
        settings=lambda w: plan.model(w).pretrain_settings(w.backbone),
    script:
        "../workflow_scripts/pretrain.py"


rule finetune:
    """Train one member of the ensemble on real labels."""
    input:
        unpack(lambda w: plan.model(w).finetune_inputs(int(w.member))),
    output:
        directory(f"{MODEL}/members/{{member}}"),
    log:
        f"{MODEL}/logs/finetune-{{member}}.log",
    benchmark:
        f"{MODEL}/benchmarks/finetune-{{member}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=12000,
        runtime=240,
        gpu=GPUS,
        nodes=1,
    params:
        settings=lambda w: plan.model(w).finetune_settings(int(w.member)),
    script:
        "../workflow_scripts/finetune.py"
