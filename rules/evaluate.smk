rule evaluate:
    """Score the final model, its members and trivial predictors on dev and on each test set."""
    input:
        unpack(lambda w: plan.model(w).before_fine_tuning()),
        unpack(lambda w: plan.model(w).data_inputs()),
        assembled=f"{MODEL}/model/.assembled",
    output:
        report(f"{MODEL}/eval.json", category="{model}", labels={"result": "scores"}),
        predictions=directory(f"{MODEL}/predictions"),
    log:
        f"{MODEL}/logs/evaluate.log",
    benchmark:
        f"{MODEL}/benchmarks/evaluate.tsv"
    conda:
        ENVIRONMENT
    threads: ONE_GPU_THREADS
    resources:
        mem_mb=8000,
        runtime=60,
        gpu=ONE_GPU,
    params:
        settings=lambda w: plan.model(w).evaluate_settings(),
    script:
        "../workflow_scripts/evaluate.py"
