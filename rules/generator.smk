rule train_generator:
    """Learn to fill hidden words of the target, given the source."""
    input:
        prepared=f"{PAIR}/data",
        backbone=lambda w: plan.pair(w).generator_backbone(),
    output:
        directory(f"{PAIR}/generator"),
    log:
        f"{PAIR}/logs/train_generator.log",
    benchmark:
        f"{PAIR}/benchmarks/train_generator.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=12000,
        runtime=1440,
        gpu=GPUS,
        nodes=1,
    params:
        settings=lambda w: plan.pair(w).generator_settings(),
    script:
        "../workflow_scripts/train_generator.py"
