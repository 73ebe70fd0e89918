rule evaluate:
    """Score the final model, its members and trivial predictors on dev and test."""
    input:
        unpack(plan.before_fine_tuning),
        assembled=f"{PAIR}/model/.assembled",
        prepared=f"{PAIR}/data",
        pseudo_dev=plan.dev,
    output:
        report(f"{PAIR}/eval.json", category="{pair}", labels={"result": "scores"}),
        predictions=directory(f"{PAIR}/predictions"),
    log:
        f"{PAIR}/logs/evaluate.log",
    benchmark:
        f"{PAIR}/benchmarks/evaluate.tsv"
    conda:
        ENVIRONMENT
    threads: ONE_GPU_THREADS
    resources:
        mem_mb=8000,
        runtime=60,
        gpu=ONE_GPU,
    params:
        settings=plan.evaluate_settings,
    script:
        "../workflow_scripts/evaluate.py"
