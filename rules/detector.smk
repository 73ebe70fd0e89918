rule pretrain:
    """Train a detector on pseudo data, a fresh round each pass."""
    input:
        unpack(plan.pretrain_inputs),
    output:
        directory(f"{PAIR}/pretrained/{{backbone}}"),
    log:
        f"{PAIR}/logs/pretrain-{{backbone}}.log",
    benchmark:
        f"{PAIR}/benchmarks/pretrain-{{backbone}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=12000,
        runtime=1440,
        gpu=GPUS,
        nodes=1,
    params:
        settings=plan.pretrain_settings,
    script:
        "../workflow_scripts/pretrain.py"


rule finetune:
    """Train one member of the ensemble on real labels."""
    input:
        unpack(plan.finetune_inputs),
    output:
        directory(f"{PAIR}/members/{{member}}"),
    log:
        f"{PAIR}/logs/finetune-{{member}}.log",
    benchmark:
        f"{PAIR}/benchmarks/finetune-{{member}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=12000,
        runtime=240,
        gpu=GPUS,
        nodes=1,
    params:
        settings=plan.finetune_settings,
    script:
        "../workflow_scripts/finetune.py"
