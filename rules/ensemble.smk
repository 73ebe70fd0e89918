rule ensemble:
    """Choose weights and thresholds on dev, and replace model/ once its successor is whole."""
    input:
        unpack(lambda w: plan.model(w).ensemble_inputs()),
    output:
        # Snakemake deletes outputs before a job, so with model/ as one, a failed rerun would cost the last model.
        touch(f"{MODEL}/model/.assembled"),
    log:
        f"{MODEL}/logs/ensemble.log",
    benchmark:
        f"{MODEL}/benchmarks/ensemble.tsv"
    conda:
        ENVIRONMENT
    threads: ONE_GPU_THREADS
    resources:
        mem_mb=8000,
        runtime=60,
        gpu=ONE_GPU,
    params:
        settings=lambda w: plan.model(w).ensemble_settings(),
    script:
        "../workflow_scripts/ensemble.py"
