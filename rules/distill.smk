rule distill:
    """Teach one small detector to imitate the final model, or that of start_from."""
    input:
        unpack(lambda w: plan.model(w).distill_inputs()),
    output:
        directory(f"{MODEL}/distilled/student"),
    log:
        f"{MODEL}/logs/distill.log",
    benchmark:
        f"{MODEL}/benchmarks/distill.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=16000,
        runtime=1440,
        gpu=GPUS,
        nodes=1,
    params:
        settings=lambda w: plan.model(w).distill_settings(),
    script:
        "../workflow_scripts/distill.py"


use rule ensemble as assemble_distilled with:
    input:
        unpack(lambda w: plan.model(w).ensemble_inputs(distilled=True)),
    output:
        touch(f"{MODEL}/distilled/model/.assembled"),
    log:
        f"{MODEL}/logs/assemble_distilled.log",
    benchmark:
        f"{MODEL}/benchmarks/assemble_distilled.tsv"


use rule evaluate as evaluate_distilled with:
    input:
        unpack(lambda w: plan.model(w).data_inputs()),
        assembled=f"{MODEL}/distilled/model/.assembled",
    output:
        f"{MODEL}/distilled/eval.json",
        predictions=directory(f"{MODEL}/distilled/predictions"),
    log:
        f"{MODEL}/logs/evaluate_distilled.log",
    benchmark:
        f"{MODEL}/benchmarks/evaluate_distilled.tsv"
    params:
        settings=lambda w: plan.model(w).evaluate_settings(distilled=True),
