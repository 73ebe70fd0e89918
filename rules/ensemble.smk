rule ensemble:
    """Choose weights and thresholds on dev, and replace model/ once its successor is whole."""
    input:
        unpack(plan.members),
        prepared=f"{PAIR}/data",
        pseudo_dev=plan.dev,
    output:
        # Snakemake deletes outputs before a job, so with model/ as one, a failed rerun would cost the last model.
        touch(f"{PAIR}/model/.assembled"),
    log:
        f"{PAIR}/logs/ensemble.log",
    benchmark:
        f"{PAIR}/benchmarks/ensemble.tsv"
    conda:
        ENVIRONMENT
    threads: ONE_GPU_THREADS
    resources:
        mem_mb=8000,
        runtime=60,
        gpu=ONE_GPU,
    params:
        settings=lambda w: settings("ensemble", description=plan.pairs[w.pair].description),
    script:
        "../workflow_scripts/ensemble.py"
